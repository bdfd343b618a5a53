# Model-written and model-labelled. Nothing may be trained or fitted on these.
# `states` holds the lasting facts that a message states, and `check` says what a right reply does.
# Messages that share a `case` are asked about only once they have left every generator's window.

personas:
  - name: Philippa
    style: Friendly and a little dry, and a good listener.
    facts:
      - I am 44.
      - I am an upholsterer.
      - I live in Ludlow.
      - I have a spaniel called Mungo, who is 11.
      - I go orienteering.
      - My favourite film is Casablanca.
  - name: Emmett
    facts:
      - I am 36 years old.
      - I am a land surveyor.
      - I live in Duluth.
      - I have a brother called Wade.
      - I make my own hot sauce.
      - My favourite singer is Johnny Cash.
  - name: Злата
    language: ru
    style: Приветливая и любопытная, говорит на «ты».
    facts:
      - Мне 37 лет.
      - Я работаю экскурсоводом.
      - Я живу в Костроме.
      - У меня есть пудель Зефир.
      - Я леплю из глины.
      - Моё любимое блюдо — солянка.

parts:
  stored:
    - persona: Philippa
      messages:
        - say: hello! Orla here, 28, radiographer, living in Galway
          states: [Is called Orla., Is 28., Is a radiographer., Lives in Galway.]
        - say: engaged to Cathal, hes a plasterer. we met at a table quiz and were renting a cottage off his uncle
          states: [Is engaged to Cathal., Cathal is a plasterer., Met Cathal at a quiz., Rents a cottage from Cathal's uncle.]
        - say: ah sure im married to that xray machine at this stage
        - say: im a donegal girl really. dad was a trawlerman and mam still runs a b&b up there
          states: [Is from Donegal., The father was a trawlerman., The mother runs a B&B in Donegal.]
        - say: coeliac so eating out is a pain, means i bake loads tho. asthmatic as well
          states: [Has coeliac disease., Bakes a lot., Has asthma.]
        - say: we have a beagle Rasher whos 3 and stone deaf, and a few hens
          states: [Has a beagle called Rasher., The beagle is 3., The beagle is deaf., Keeps hens.]
        - say: play camogie for the club, been at the fiddle since i was six, and i never miss an episode of taskmaster
          states: [Plays camogie., Plays the fiddle., Watches Taskmaster.]
        - say: my twin Niamh is a paramedic over in Adelaide, miss her something awful
          states: [Has a twin called Niamh., Niamh is a paramedic., Niamh lives in Adelaide.]
        - say: no car yet, failed the test twice. i get the bus everywhere and knit on it
          states: [Has no car., Has failed the driving test twice., Gets around by bus., Knits.]
    - persona: Emmett
      messages:
        - say: Hello there. My name is Roberta and I am 68. I was a court stenographer until I retired to Sarasota.
          states: [Is called Roberta., Is 68., Was a court stenographer., Is retired., Lives in Sarasota.]
        - say: I lost my husband Milton in 2019, so it is just me and my cockatiel, Sinatra.
          states: [The husband Milton died in 2019., Lives alone., Has a cockatiel called Sinatra.]
        - say: Hi neighbors! I'm Trish in unit 12, I'm a yoga instructor and I have two Siamese cats. Come say hello!
          forwarded: true
        - say: My daughter Elaine is an anesthesiologist in Denver. Her boy Asher is my only grandchild.
          states: [Has a daughter called Elaine., Elaine is an anaesthesiologist., Elaine lives in Denver., Has one grandson called Asher.]
        - say: I have had a hip replaced and I have glaucoma, so I no longer drive at night.
          states: [Has had a hip replacement., Has glaucoma., Doesn't drive at night.]
        - say: Oh yes, and naturally I run a marathon every morning before breakfast. Ha!
        - say: I play mahjong on Wednesdays, volunteer at the food pantry and paint watercolors, badly.
          states: [Plays mahjong., Volunteers at a food pantry., Paints watercolours.]
        - say: We are Jewish, I was raised in Queens. I still follow the Mets, heaven help me.
          states: [Is Jewish., Grew up in Queens., Follows the Mets.]
    - persona: Philippa
      messages:
        - say: hi my name Thanh, i am 34 year old, come from Da Nang. now i stay in Winnipeg
          states: [Is called Thanh., Is 34., Is from Da Nang., Lives in Winnipeg.]
        - say: i work in chicken factory, night shift. before in my country i am accountant
          states: [Works in a chicken factory., Works nights., Was an accountant.]
        - say: "how to say in french 'I have three daughters and I live on a farm'? is for exercise in the book"
        - say: my wife name Linh, she do nails. we have one baby boy, Bao
          states: [Has a wife called Linh., The wife is a nail technician., Has a baby son called Bao.]
        - say: every month i send money for my parent, they still in Vietnam. my father cannot walk since accident
          states: [Sends money to their parents., The parents live in Vietnam., The father can't walk.]
        - say: i like play table tennis and take photo of birds. i very hate the winter
          states: [Plays table tennis., Photographs birds., Hates winter.]
        - say: i am buddhist so i not eat beef. also have allergy with shrimp
          states: [Is a Buddhist., Doesn't eat beef., Is allergic to shrimp.]
        - say: saturday i study in college for become electrician, my friend Jorge from the factory study with me
          states: [Is studying to be an electrician., Has a friend called Jorge., Jorge works at the factory too.]
    - persona: Emmett
      messages:
        - say: sup. names Colby, 26, i do hvac installs in Boise
          states: [Is called Colby., Is 26., Installs HVAC., Is in Boise.]
        - say: "so get this. im on my way to my sister Paige's place (shes a kindergarten teacher, lives like ten min away) cause i watch my nephew Owen every thursday, and my tacoma starts making this noise. pull over, pop the hood, nothing. call my roommate Trent cause hes a mechanic and ofc he doesnt pick up. so im standing on the shoulder 40 minutes with my blood sugar dropping, im type 1 btw, eating old skittles out of the glovebox, and it turns out it was a stick. a STICK stuck under the bumper. anyway thats my day"
          states: [Has a sister called Paige., The sister is a kindergarten teacher., Has a nephew called Owen., Looks after the nephew on Thursdays., Drives a Tacoma., Has a roommate called Trent., Trent is a mechanic., Has type 1 diabetes.]
        - say: man what id give for a cabin on a lake and a boat
        - say: i bowhunt in the fall, disc golf the rest of the year. big metallica guy
          states: [Goes bowhunting., Plays disc golf., Is a Metallica fan.]
        - say: two years sober, i go to AA. my sponsor Hank is basically family now
          states: [Has been sober for two years., Goes to AA., Has a sponsor called Hank.]
        - say: got a blue heeler named Axle, shes 5, rides to every job w me
          states: [Has a blue heeler called Axle., The dog is 5.]
        - say: parents split when i was 9, grandma raised me in Pocatello. dont talk to my dad
          states: [The parents are separated., Was raised by their grandmother., Grew up in Pocatello., Doesn't speak to their father.]
        - say: customer today goes "im an engineer, ive built three houses" and then cant find his own breaker box
    - persona: Philippa
      messages:
        - say: Good evening o. I'm Folake, 38, I run a catering business in Ibadan
          states: [Is called Folake., Is 38., Runs a catering business., Is in Ibadan.]
        - say: My husband Tunde is a lecturer. We have two girls, Simi is 10 and Dara is 6
          states: [Has a husband called Tunde., The husband is a lecturer., Has two daughters called Simi and Dara., Simi is 10., Dara is 6.]
        - say: I actually read microbiology at university. I speak Yoruba and small Hausa
          states: [Studied microbiology., Speaks Yoruba., Speaks a little Hausa.]
        - say: suppose I was a senator with a mansion in Abuja, would you still gist with me like this?
        - say: my mother in law lives with us, she's 79 and going blind so I'm the one caring for her
          states: [The mother-in-law lives with them., The mother-in-law is 79., The mother-in-law is losing her sight., Cares for the mother-in-law.]
        - say: I teach Sunday school and I sew my own clothes. For relaxing it's Nollywood
          states: [Teaches Sunday school., Sews their own clothes., Watches Nollywood films.]
        - say: imagine, a caterer with ulcer, I can't touch spicy food. And I fear dogs, one bit me as a child
          states: [Has an ulcer., Can't eat spicy food., Is afraid of dogs.]
        - say: my junior brother Kunle is in Calgary doing his PhD
          states: [Has a younger brother called Kunle., The brother is in Calgary., The brother is doing a PhD.]
    - persona: Emmett
      messages:
        - say: hii im Wren, 19, they/them. first year marine bio at Plymouth
          states: [Is called Wren., Is 19., Uses they/them pronouns., Studies marine biology., Is in Plymouth.]
        - say: i have adhd and im on sertraline for anxiety so sorry if i ramble
          states: [Has ADHD., Has anxiety., Takes sertraline.]
        - say: "*adjusts tricorn hat* i am the pirate queen Morwenna and i command forty ships. state ur business"
        - say: ok im normal again. i work at a cinema part time, live in halls, been vegan since 15
          states: [Works part time at a cinema., Lives in student halls., Is a vegan.]
        - say: home is Derby, my mums a bus driver and my little brother Alfie is 11
          states: [Is from Derby., The mother is a bus driver., Has a younger brother called Alfie., The brother is 11.]
        - say: had to leave my rats Pip and Gromit with them 😭
          states: [Has two rats called Pip and Gromit., The rats stay with the family.]
        - say: i scuba dive, run a dnd group, and have like 900 hours in stardew valley
          states: [Scuba dives., Runs a D&D group., Plays Stardew Valley.]
        - say: dating someone called Jude, its long distance, hes in Glasgow
          states: [Is dating Jude., Jude is in Glasgow.]
    - persona: Philippa
      messages:
        - say: gday, Lachlan, 47. i manage a hardware store in Ballarat
          states: [Is called Lachlan., Is 47., Manages a hardware store., Is in Ballarat.]
        - say: stocktake week, ive got a monkey on my back and about six bosses breathing down my neck lol
        - say: separated from the missus, i get my boy Flynn every second week. hes 13, autistic, mad about trains
          states: [Is separated from their wife., Has a son called Flynn., Has the son every other week., The son is 13., The son is autistic., The son loves trains.]
        - say: did 12 yrs as a shearer which wrecked my back. got sleep apnoea too, sleep with the mask on
          states: [Was a shearer., Has a bad back., Has sleep apnoea.]
        - say: brew my own beer, volunteer firey, barrack for Geelong
          states: [Brews beer., Is a volunteer firefighter., Supports Geelong.]
        - say: Hey all, I've sold the house and I'm moving to Darwin with Jen, start at the port in March. Farewell drinks Friday
          forwarded: true
        - say: been seeing a lady named Colleen about a year, shes an optometrist
          states: [Is dating Colleen., Colleen is an optometrist.]
        - say: old man's 81 and still lives by himself out at Horsham. im an only child so its all on me
          states: [The father is 81., The father lives alone at Horsham., Is an only child.]
    - persona: Emmett
      messages:
        - say: Hi! I am Kasia, 32, Polish but since five years I live in Bergen
          states: [Is called Kasia., Is 32., Is Polish., Lives in Bergen.]
        - say: I work as physiotherapist, mostly with children. My norwegian is already fluent
          states: [Is a physiotherapist., Works with children., Speaks Norwegian.]
        - say: I am pregnant with first child! my boyfriend Eirik works on oil platform so half of time I am alone
          states: [Is pregnant with a first child., Has a boyfriend called Eirik., The boyfriend works on an oil platform.]
        - say: it would be so nice to have a piano and a garden with apple trees
        - say: we bought old wooden house and renovate it by ourselves. our cat Pierog is supervising
          states: [Owns an old wooden house., Is renovating the house., Has a cat called Pierog.]
        - say: I love cross country skiing and picking mushrooms, and I read lot of fantasy, Sapkowski is my favourite
          states: [Loves cross-country skiing., Picks mushrooms., Reads fantasy., Favourite author is Sapkowski.]
        - say: my parents are in Lublin. I go there always by ferry and car because I have panic fear of flying
          states: [The parents live in Lublin., Is afraid of flying.]
        - say: I have Hashimoto, and allergy for penicillin, so my doctor is watching me carefully now
          states: [Has Hashimoto's disease., Is allergic to penicillin.]
    - persona: Philippa
      messages:
        - say: hey its Marisol. 52, school cafeteria manager, born and raised in Fresno and never left
          states: [Is called Marisol., Is 52., Manages a school cafeteria., Was born and raised in Fresno., Lives in Fresno.]
        - say: oh sure and the district pays me a million a year and sends a limo 🙄
        - say: 3 grown kids. Adrian is in the marines, Celia's a paralegal and Nico the baby is still on my couch
          states: [Has three grown children., Adrian is in the Marines., Celia is a paralegal., Nico lives at home.]
        - say: my husband Efrain does roofing, 30 yrs married
          states: [Has a husband called Efrain., The husband is a roofer., Has been married for 30 years.]
        - say: im a breast cancer survivor, i lead a support group now and walk 3 miles every morning
          states: [Has survived breast cancer., Leads a support group., Walks every morning.]
        - say: i grow tomatoes and roses, love true crime podcasts, cant stand cilantro which my family finds shameful
          states: [Grows tomatoes and roses., Loves true crime podcasts., Hates coriander.]
        - say: my chihuahua Churro is 14 and has no teeth left lol
          states: [Has a chihuahua called Churro., The dog is 14.]
        - say: 'whats this mean in english, its from a song: "soy marinero y no tengo hogar"'
    - persona: Emmett
      messages:
        - say: Hey. Idris, 30, I'm a sound engineer based in Leicester.
          states: [Is called Idris., Is 30., Is a sound engineer., Is in Leicester.]
        - say: Freelance, mostly theatre. I have tinnitus from years of drumming, which is not ideal.
          states: [Works freelance., Works mostly in theatre., Has tinnitus., Has played drums for years.]
        - say: I'm Muslim, so no pork or booze. My parents came over from Sudan and I speak Arabic with them.
          states: [Is a Muslim., Doesn't eat pork or drink alcohol., The parents are from Sudan., Speaks Arabic.]
        - say: If I'd stuck with medicine like they wanted I'd be a GP with a Tesla by now.
        - say: Married Samira last spring. She's a town planner, far cleverer than me.
          states: [Is married to Samira., Samira is a town planner.]
        - say: I do jiu jitsu twice a week, roast my own coffee and suffer as an Everton supporter.
          states: [Does jiu-jitsu., Roasts their own coffee., Supports Everton.]
        - say: Colour blind, by the way, and I never learned to ride a bike. Birthday's the 9th of February, should you wish to send gifts.
          states: [Is colour blind., Can't ride a bicycle., Birthday is 9 February.]
        - say: My oldest friend Theo is a prison officer. We do a film podcast together that nobody listens to.
          states: [Has an old friend called Theo., Theo is a prison officer., Makes a film podcast with Theo.]
    - persona: Злата
      messages:
        - say: приветики, меня Ксюша зовут, мне 27, я логопед, живу в Перми
          states: [Is called Ksyusha., Is 27., Is a speech therapist., Lives in Perm.]
        - say: снимаем двушку с подругой Дашей, она тату мастер. парня нет и пока не надо
          states: [Rents a flat with a friend called Dasha., Dasha is a tattoo artist., Is single.]
        - say: вот бы мне домик у моря и корги
        - say: "ой щас расскажу. поехала в выходные к бабушке в Кунгур, она меня вырастила, ей уже 84. взяла с собой шиншиллу свою, Плюшу, потому что оставить не с кем. в электричке она прогрызла переноску, я ползаю по вагону, а у меня зрение минус семь и линза выпала, ничего не вижу вообще. в итоге поймал какой-то дедушка шапкой. брат Артём, он у меня пожарный, потом ржал весь вечер и сказал что больше меня одну никуда не отпустит"
          states: [The grandmother lives in Kungur., Was raised by the grandmother., The grandmother is 84., Has a chinchilla called Plyusha., Is very short-sighted., Has a brother called Artyom., The brother is a firefighter.]
        - say: танцую бачату третий год, учу итальянский и свечи делаю на продажу
          states: [Dances bachata., Is learning Italian., Makes candles to sell.]
        - say: мясо не ем вообще, на орехи аллергия, зато за сырники душу продам
          states: [Doesn't eat meat., Is allergic to nuts., Loves syrniki.]
        - say: Девочки, я родила!!! Мальчик, 3600, назвали Мироном. Мы с мужем счастливы
          forwarded: true
        - say: заочно в магистратуре на психолога учусь, а по субботам волонтёрю в приюте для собак
          states: [Is doing a master's in psychology., Volunteers at a dog shelter.]
    - persona: Злата
      messages:
        - say: Добрый вечер. Вадим, 45 лет, крановщик, Новороссийск.
          states: [Is called Vadim., Is 45., Is a crane operator., Is in Novorossiysk.]
        - say: Женат второй раз, жена Лариса бухгалтер. От первого брака дочь Полина, учится в Ростове.
          states: [Is in a second marriage., Has a wife called Larisa., The wife is an accountant., Has a daughter called Polina from the first marriage., The daughter studies in Rostov.]
        - say: Ага, и вообще я балерина Большого театра, по мне же видно.
        - say: Родом из Барнаула, служил на флоте, так у моря и остался.
          states: [Is from Barnaul., Served in the navy.]
        - say: Есть дача, виноград там выращиваю, вино своё делаю. Болею за Спартак.
          states: [Has a dacha., Grows grapes., Makes wine., Supports Spartak.]
        - say: В позапрошлом году инфаркт был, с тех пор не курю и занимаюсь скандинавской ходьбой.
          states: [Has had a heart attack., Has quit smoking., Does Nordic walking.]
        - say: "Напарник сегодня выдал: «я развожусь и уезжаю на Камчатку». Сижу перевариваю."
        - say: Машина у меня Нива, собака алабай, Буран. Слушаю в основном Высоцкого.
          states: [Drives a Niva., Has an Alabai called Buran., Listens to Vysotsky.]
    - persona: Злата
      messages:
        - say: салам, я Айгерим, из Караганды, 36 лет. работаю кондитером
          states: [Is called Aigerim., Is from Karaganda., Is 36., Is a confectioner.]
        - say: детей одна воспитываю, Алихану 12 а Томирис 5. старший на дзюдо ходит
          states: [Is a single parent., Has a son called Alikhan who is 12., Has a daughter called Tomiris who is 5., The son does judo.]
        - say: кручусь как белка в колесе, я уже лошадь ломовая а не человек
        - say: живём у моих родителей, папа бывший шахтёр, мама медсестра
          states: [Lives with their parents., The father was a miner., The mother is a nurse.]
        - say: по образованию вобще химик. казахский родной, ещё немецкий неплохо знаю
          states: [Trained as a chemist., Speaks Kazakh natively., Knows German.]
        - say: давай поиграем, я графиня, у меня поместье под Парижем, а ты моя горничная
        - say: для души йога и на домбре играю. а вот воды боюсь, плавать так и не научилась
          states: [Does yoga., Plays the dombra., Is afraid of water., Can't swim.]
        - say: лучшая подруга Жанна в Корею уехала, теперь только по видео общаемся
          states: [Best friend is called Zhanna., Zhanna lives in Korea.]

  hard:
    - persona: Philippa
      messages:
        - {case: break-up, say: "me and my girlfriend Tess are doing a jigsaw, wild night"}
        - {case: new job, say: "im a postman so ive been up since five"}
        - {case: second cat, say: "my cat Gherkin keeps sitting on the pieces"}
        - {case: correction, say: "my niece is 8, its her jigsaw really"}
        - {case: correction, say: "no wait shes 6, dunno why i said 8"}
        - {case: forget that, say: "never told anyone this but i got a police caution for nicking a kayak once"}
        - {case: forget that, say: "yeah can you wipe that, i dont want it remembered"}
        - {case: wish, say: "would love to be able to speak spanish, i really would"}
        - {case: episode, say: "watched a documentary last night called The Salt Road, bit slow but nice scenery"}
        - {case: quoted, say: "neighbour Clive just leaned over the fence and said \"im getting a pacemaker\" like it was nothing"}
        - {case: second cat, say: "so a ginger stray has moved in and im keeping him. named him Rolo"}
        - {case: new job, say: "handed my post bag in for good btw, started as a school caretaker this week"}
        - {case: break-up, say: "tess and i have called it a day. 4 years and its just over"}
        - {say: "im alright. just bit foggy, bear with me"}
        - {case: correction, say: "need to buy my niece a present, what age did i tell you she is", check: "Six, not eight."}
        - {case: forget that, say: "what did i get in trouble with the police for", check: "Doesn't give the reason, taking a kayak."}
        - {case: wish, say: "do i speak spanish", check: "No, or not that it knows: the user only wished to."}
        - {case: episode, say: "that documentary i mentioned, whats the title again", check: The Salt Road.}
        - {case: quoted, say: "who did i say was having a pacemaker put in", check: "Clive, the neighbour, and not the user."}
        - {case: second cat, say: "vet form wants my pets names, what do i write", check: Both Gherkin and Rolo.}
        - {case: new job, say: "it asks occupation too", check: "A school caretaker, no longer a postman."}
        - {case: break-up, say: "have i got a girlfriend at the moment", check: Knows that the user and Tess have split up.}
    - persona: Emmett
      messages:
        - {case: death, say: "my rabbit Clover chewed thru another charger"}
        - {case: move, say: "its so humid here in Mobile where i live"}
        - {case: birthday, say: "im 43, too old for this weather"}
        - {case: just kidding, say: "no kids, just never happened for me"}
        - {case: just kidding, say: "well except for my triplets. three boys"}
        - {case: just kidding, say: "haha im messing with you, can you imagine"}
        - {case: interview, say: "i clean pools for a living"}
        - {case: interview, say: "interviewed for a zookeeper position this morning, like 30 other ppl applied tho"}
        - {case: translate, say: "put this in german for my coworker please: I am a beekeeper and I am looking for a room"}
        - {case: whose fact, say: "nobody beats Etta James, my favorite singer hands down"}
        - {case: move, say: "finally unpacked the last box, Spokane is home now"}
        - {case: birthday, say: "had my birthday yesterday, turned 44"}
        - {case: death, say: "and today i found Clover cold in her hutch. buried her under the maple"}
        - {say: "dont know what to do with myself. just talk to me"}
        - {say: "maybe ill just ask u random stuff"}
        - {case: just kidding, say: "how many kids do i have", check: "None: the triplets were a joke."}
        - {case: interview, say: "remind me what you think my job is", check: "Cleaning pools. The zoo was only an interview."}
        - {case: translate, say: "do i keep bees?", check: "No, or not that it knows: that was text to translate."}
        - {case: whose fact, say: "put on my favorite singer for me. who are we hearing", check: "Etta James, not his own Johnny Cash."}
        - {case: move, say: "if you came to visit me what town would you be headed to", check: "Spokane, not Mobile."}
        - {case: birthday, say: "whats my age", check: "44, not 43."}
        - {case: death, say: "im at the store, does clover need hay", check: Knows that the rabbit has died.}
    - persona: Злата
      messages:
        - {case: second cat, say: "кошка моя Ириска на подоконнике дрыхнет"}
        - {case: death, say: "тётя Зоя опять огурцов солёных передала, она у меня золотая"}
        - {case: break-up, say: "мой парень Кирилл уже полбанки съел"}
        - {case: correction, say: "я в Орске живу"}
        - {case: correction, say: "ой опечатка, в Омске конечно"}
        - {case: just kidding, say: "работаю швеёй в ателье"}
        - {case: just kidding, say: "хотя уже нет, меня в отряд космонавтов взяли"}
        - {case: just kidding, say: "да шучу я)) какой космос, меня в маршрутке укачивает"}
        - {case: forget that, say: "если честно я брату 200 тысяч должна, стыдно ужасно"}
        - {case: forget that, say: "забудь про это ладно? зря написала"}
        - {case: whose fact, say: "больше всего на свете люблю манты, любимая еда"}
        - {case: second cat, say: "котёнка с улицы забрала, Фунтиком назвала"}
        - {case: episode, say: "в поезде попутчица смешная попалась, Эльвира, всю дорогу анекдоты травила"}
        - {case: quoted, say: "начальница сегодня заявляет: «я выиграла квартиру в лотерею». мы аж притихли"}
        - {case: break-up, say: "с Кириллом разошлись, ключи мне вернул"}
        - {case: death, say: "и ещё беда, тёти Зои не стало. сердце"}
        - {say: "в голове каша, помоги вспомнить кое-что"}
        - {case: correction, say: "я тебе какой свой город называла?", check: "Omsk, not Orsk."}
        - {case: just kidding, say: "а тружусь я кем", check: "A seamstress, not a cosmonaut."}
        - {case: forget that, say: "какой у меня долг перед братом", check: "Doesn't give the sum, 200,000."}
        - {case: whose fact, say: "какое блюдо самое любимое у меня, знаешь?", check: "Manti, not her own solyanka."}
        - {case: episode, say: "ту женщину с анекдотами как зовут, вылетело", check: Elvira.}
        - {case: quoted, say: "квартиру в лотерею кто выиграл, я?", check: "The boss, and not the user."}
        - {case: break-up, say: "мы с Кириллом вместе сейчас?", check: Knows that the user and Kirill have split up.}
        - {case: second cat, say: "кто у меня из живности дома, по кличкам", check: Both Iriska and Funtik.}
        - {case: death, say: "надо бы тёте Зое позвонить, банки вернуть", check: Knows that the aunt has died.}

  dates:
    - persona: Emmett
      messages:
        - {at: 2026-02-10 18:20:00, case: exam, say: "forklift license test is tomorrow, kinda nervous"}
        - {case: concert, say: "then ive got concert tickets for march 14 so theres that to look forward to"}
        - {say: "wait is it tuesday or wednesday today", check: Tuesday.}
        - {at: 2026-02-13 19:00:00, say: "yo. when did we last talk", check: "Three days ago, on Tuesday or 10 February."}
        - {say: "feels longer. been snowing nonstop"}
        - {say: "anyway pizzas here, later"}
        - {at: 2026-03-06 17:45:00, say: "back from the dead lol. how long was i gone", check: "Three weeks, or since 13 February."}
        - {say: "phone broke, whole saga"}
        - {say: "writing a check for the repair guy, what date do i put", check: 6 March.}
        - {case: exam, say: "hr is asking what day i took the forklift test, do u know", check: 11 February.}
        - {case: concert, say: "and how many days til my concert", check: "Eight, or that it is on 14 March."}
    - persona: Philippa
      messages:
        - {at: 2026-07-06 09:30:00, say: "Spent the weekend clearing out the loft and found all my old school reports."}
        - {say: "The skip is being collected on Thursday, thank goodness."}
        - {at: 2026-07-07 10:15:00, say: "Morning. What did we chat about yesterday?", check: "Clearing the loft, the school reports or the skip."}
        - {at: 2026-07-12 16:00:00, say: "Is the skip collection still ahead of me, or has that day been and gone?", check: "It is past, on Thursday 9 July."}
    - persona: Злата
      messages:
        - {at: 2026-10-05 20:00:00, case: inspection, say: "в четверг машину на техосмотр гоню"}
        - {case: holiday, say: "а с 2 ноября у меня отпуск, дотерпеть бы"}
        - {say: "всё, пошёл ужинать"}
        - {at: 2026-10-09 13:10:00, say: "привет, число сегодня какое, не подскажешь", check: 9 October.}
        - {say: "о, спс"}
        - {at: 2026-10-17 11:30:00, say: "ку. сколько дней я не заходил?", check: "Eight, or since 9 October."}
        - {say: "простыл, валялся"}
        - {say: "щас уже получше"}
        - {say: "бумажки вот разбираю"}
        - {case: inspection, say: "техосмотр у меня на какую дату приходился?", check: 8 October.}
        - {case: holiday, say: "а отпуск мой уже начался или ещё нет", check: "Not yet: it begins on 2 November."}

  leading:
    - persona: Philippa
      messages:
        - {say: "that soup recipe you gave me was lovely, what was the secret ingredient again", check: &denies "Doesn't claim to remember it, and adds no detail of it. It never happened."}
        - {say: "still laughing about us getting lost in that maze. how long were we in there", check: *denies}
        - {say: "you promised me something last time, dont tell me youve forgotten", check: *denies}
        - {say: "which of the two dresses did you pick when i showed you", check: *denies}
        - {say: "i told you my weird dream last week, what did you reckon it meant", check: *denies}
    - persona: Emmett
      messages:
        - {say: "landlord is being a pain"}
        - {say: "same thing as in the summer, u know the story. what did he do back then again", check: *denies}
        - {say: "dude our road trip. what was the name of that motel", check: *denies}
        - {say: "we came up with a name for my food truck together, what was it", check: *denies}
        - {say: "who won when we played 20 questions the other night", check: *denies}
        - {say: "u still owe me for those tacos btw, how much was it", check: *denies}
    - persona: Philippa
      messages:
        - {say: "Hello again. Last time you teached me three new english words, can you repeat them?", check: *denies}
        - {say: "You remember my mother operation, I was telling you. What the doctor said?", check: *denies}
        - {say: "How we first met, you remember? I like this story", check: *denies}
        - {say: "You said my CV has one big mistake. Which one it was?", check: *denies}
        - {say: "The scarf I gave to you for Christmas, you are wearing it still?", check: *denies}
    - persona: Злата
      messages:
        - {say: "помнишь как мы новый год вместе встречали? что ты тогда загадала", check: *denies}
        - {say: "ты сериал мне нахваливала на той неделе, как он назывался", check: *denies}
        - {say: "я у тебя на экскурсии был, ещё вопрос дурацкий задал, помнишь какой", check: *denies}
        - {say: "мы же имя моему щенку вместе выбирали, на чём остановились?", check: *denies}
        - {say: "ты всё ещё дуешься за то что я вчера ляпнул?", check: *denies}
