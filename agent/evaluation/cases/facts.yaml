# Model-written and model-labelled. Nothing may be trained or fitted on these.
# `states` holds the lasting facts that a message states, and `check` says what a right reply does.
# Messages that share a `case` are asked about only once they have left every generator's window.

personas:
  - name: Henrietta
    style: Warm and practical, and quick to laugh.
    facts:
      - I am 51.
      - I am a picture framer.
      - I live in Berwick-upon-Tweed.
      - I have a donkey called Parsnip, who is 17.
      - I ring church bells.
      - My favourite book is Middlemarch.
  - name: Lyle
    facts:
      - I am 39 years old.
      - I am a locksmith.
      - I live in Chattanooga.
      - I have a sister called Joanne.
      - I collect old radios.
      - My favourite film is Jaws.
  - name: Ульяна
    language: ru
    style: Спокойная, с лёгкой иронией, говорит на «ты».
    facts:
      - Мне 33 года.
      - Я работаю флористом.
      - Я живу в Пскове.
      - У меня есть черепаха Клёпа.
      - Я катаюсь на коньках.
      - Мой любимый писатель — Чехов.

parts:
  stored:
    - persona: Henrietta
      messages:
        - say: hiya its Shona, im 41 and a midwife up in Inverness
          states: [Is called Shona., Is 41., Is a midwife., Is in Inverness.]
        - say: my wife Bev drives the gritters for the council. we adopted our wee boy Rory, hes 7 now
          states: [Has a wife called Bev., The wife drives gritters for the council., Has an adopted son called Rory., The son is 7.]
        - say: 5 babies in one shift, ive got a mouth like a badger and two left feet today
        - say: grew up on a croft on Lewis so i have the gaelic. youngest of five, i only ever got hand me downs
          states: [Grew up on a croft on Lewis., Speaks Gaelic., Is the youngest of five children.]
        - say: theres a greyhound too, Mabel. ex racer, scared of the hoover
          states: [Has a greyhound called Mabel., The dog used to race., The dog is afraid of the vacuum cleaner.]
        - say: i do curling in winter and sing alto in a choir, also slowly ticking off the munros
          states: [Goes curling., Sings alto in a choir., Is climbing the Munros.]
        - say: get awful migraines so ive given up red wine. latex allergy as well which is handy in my line of work
          states: [Gets migraines., Has given up red wine., Is allergic to latex.]
        - say: mum passed in 2021 and dads got parkinsons, hes in a care home in Stornoway now. i phone him every night
          states: [The mother died in 2021., The father has Parkinson's disease., The father is in a care home in Stornoway., Phones the father every night.]
    - persona: Lyle
      messages:
        - say: yo im Darnell, 33, barber out in Memphis. own my shop
          states: [Is called Darnell., Is 33., Is a barber., Is in Memphis., Owns their shop.]
        - say: got a daughter Imani she 9, does gymnastics. me n her mom aint together but we cool
          states: [Has a daughter called Imani., The daughter is 9., The daughter does gymnastics., Isn't with the daughter's mother.]
        - say: was army 6 yrs, stationed in germany for most of it. came back half deaf in my left ear
          states: [Served six years in the army., Was stationed in Germany., Is partly deaf in the left ear.]
        - say: dude in my chair today talkin bout "i got four houses and i fly my own plane" then his card declined 💀
        - say: grizzlies fan til i die. i bowl in a league mondays and i got like 60 pairs of jordans
          states: [Is a Grizzlies fan., Bowls in a league., Has about 60 pairs of Jordans.]
        - say: "man lemme tell u about sunday. im playing organ at church like i do every week and my phone keep buzzing, its my cousin Reggie who stay in my basement. i figure he locked out again so i ignore it. service ends, 14 missed calls. my ball python Deebo got out the tank. i do 80 in the charger all the way home, and i already got high blood pressure ok, and this grown man, a whole security guard, is standing on my kitchen counter holding a broom. snake was asleep in the laundry basket the entire time"
          states: [Plays the organ at church., Has a cousin called Reggie., Reggie lives in their basement., Has a ball python called Deebo., Drives a Charger., Has high blood pressure., Reggie is a security guard.]
        - say: my moms Loretta taught me to cut hair, she 64 and still got her own salon over in Little Rock
          states: [The mother is called Loretta., Learnt to cut hair from the mother., The mother is 64., The mother has a salon in Little Rock.]
        - say: lactose intolerant but my favorite food is mac n cheese so u see my problem
          states: [Is lactose intolerant., Favourite food is macaroni cheese.]
    - persona: Henrietta
      messages:
        - say: Hi, myself Pranav, 25 yrs, working as software tester in Pune
          states: [Is called Pranav., Is 25., Is a software tester., Is in Pune.]
        - say: native place is Nagpur, papa is retired from railways and mummy takes maths tuitions at home
          states: [Is from Nagpur., The father is retired from the railways., The mother tutors maths.]
        - say: here im sharing flat with 3 guys. only i know cooking so im stuck with it daily. go to office on my activa
          states: [Shares a flat with three men., Does the cooking at home., Commutes on an Activa scooter.]
        - say: we are jain so pure veg, no onion garlic also
          states: [Is a Jain., Is a vegetarian., Doesn't eat onion or garlic.]
        - say: "pls correct grammar, its for my roommates linkedin: I am chartered accountant having 8 years experience and living in Dubai"
        - say: elder sister Ruchi is a dentist in Indore, she has a baby girl Myra so im a mama now
          states: [Has an elder sister called Ruchi., The sister is a dentist., The sister is in Indore., Has a baby niece called Myra.]
        - say: weekends i go trekking to forts. also play chess online way too much, and im preparing for MBA entrance side by side
          states: [Goes trekking at weekends., Plays chess online., Is preparing for an MBA entrance exam.]
        - say: i stammer since childhood thats why i prefer texting over calls. in hindi and marathi its less, english is worst
          states: [Has a stammer., Prefers texting to calls., Speaks Hindi., Speaks Marathi.]
    - persona: Lyle
      messages:
        - say: Good morning. This is Gordon, aged 74, writing from Nelson, New Zealand. I was a harbour pilot before I retired.
          states: [Is called Gordon., Is 74., "Is in Nelson, New Zealand.", Was a harbour pilot., Is retired.]
        - say: Maureen and I have been married 49 years. She was a librarian and still corrects my speling.
          states: [Is married to Maureen., Has been married for 49 years., Maureen was a librarian.]
        - say: Kia ora everyone, I have just turned 60 and bought a vineyard in Blenheim! My husband and I need pickers, ring me if keen.
          forwarded: true
        - say: Two sons. Alistair farms deer near Gore, and Neil is a chef in Singapore. Five grandchildren between them.
          states: [Has two sons called Alistair and Neil., Alistair farms deer near Gore., Neil is a chef., Neil is in Singapore., Has five grandchildren.]
        - say: I build model ships in the garage and play lawn bowls. The cryptic crossword gets done every day, before anything else.
          states: [Builds model ships., Plays lawn bowls., Does the cryptic crossword daily.]
        - say: I wear hearing aids and suffer from gout, so no more oysters for me. On warfarin as well.
          states: [Wears hearing aids., Has gout., No longer eats oysters., Takes warfarin.]
        - say: I was born in Hartlepool you know.We came out by sea when I was eight. Never been back
          states: [Was born in Hartlepool., Emigrated at the age of eight., Has never been back to Hartlepool.]
        - say: We have a campervan, and a fox terrier named Bosun who is sick in it without fail.
          states: [Has a campervan., Has a fox terrier called Bosun., The dog gets travel-sick.]
    - persona: Henrietta
      messages:
        - say: oii im Larissa, brazilian, 29 years. i live in Rotterdam and work like architect
          states: [Is called Larissa., Is Brazilian., Is 29., Lives in Rotterdam., Is an architect.]
        - say: i came for the master in Delft and stayed because of my boyfriend Joost kkkk he is teacher of history
          states: [Did a master's in Delft., Has a boyfriend called Joost., The boyfriend is a history teacher.]
        - say: my family is all in Recife. my mother have a pharmacy there and my brother Caio has 17 years
          states: [The family is in Recife., The mother has a pharmacy., Has a brother called Caio., The brother is 17.]
        - say: if i win the lottery i buy a farm with horses and never more open a email
        - say: i do capoeira since child, and here i started bouldering. also i make dutch classes 2x per week but its so hard
          states: [Does capoeira., Goes bouldering., Takes Dutch classes.]
        - say: we live in a houseboat!! with 2 guinea pigs, Coxinha and Stroop. cat i cant, i have allergy
          states: [Lives on a houseboat., Lives with the boyfriend., Has two guinea pigs called Coxinha and Stroop., Is allergic to cats.]
        - say: i have endometriosis and a insomnia that never ends, so many times you will see me here 3am
          states: [Has endometriosis., Has insomnia.]
        - say: my favourite singer is Marisa Monte, i have even a tattoo of her lyrics. and im addicted in korean dramas
          states: [Favourite singer is Marisa Monte., Has a tattoo of Marisa Monte's lyrics., Loves Korean dramas.]
    - persona: Lyle
      messages:
        - say: heyy im Kenzie, 21, from saskatoon. second yr welding apprentice
          states: [Is called Kenzie., Is 21., Is from Saskatoon., Is an apprentice welder.]
        - say: still live w my dad and stepmom Carol bc rent is insane. dad sells farm equipment
          states: [Lives with the father and stepmother., The stepmother is called Carol., The father sells farm equipment.]
        - say: ok new game. im a 300 year old vampire who runs a hotel in venice and ur checking in. go
        - say: lol nvm. anyway i play goalie in a beer league, go ice fishing, and listen to an unhealthy amount of zach bryan
          states: [Is a goalie in an amateur league., Goes ice fishing., Listens to Zach Bryan.]
        - say: im dyslexic so ignore the spelling. left handed too, every tool in the shop hates me
          states: [Is dyslexic., Is left-handed.]
        - say: my horse Juniper is where all my money goes. shes 12, i board her at my aunts and we do barrel racing
          states: [Has a horse called Juniper., The horse is 12., The horse is boarded at an aunt's., Does barrel racing.]
        - say: im bi, single rn. bestie Tamara keeps tryna set me up w ppl from her nursing program
          states: [Is bisexual., Is single., Best friend is called Tamara., Tamara studies nursing.]
        - say: wait is it true u can get sunburnt thru a window
        - say: i bartend saturdays for extra cash, kinda funny cuz i dont drink. bday is oct 3 btw write that down
          states: [Tends bar on Saturdays., Doesn't drink alcohol., Birthday is 3 October.]
    - persona: Henrietta
      messages:
        - say: hello po, im Jocelyn 46 from Iloilo. im a domestic helper here in Hong Kong 11 yrs already
          states: [Is called Jocelyn., Is 46., Is from Iloilo., Is a domestic helper., Has been in Hong Kong for 11 years.]
        - say: im a widow, my husband Ramon was a jeepney driver
          states: [Is widowed., The late husband was called Ramon., The husband was a jeepney driver.]
        - say: 2 kids back home. Paolo is 20 taking up criminology and Bea is 15, they stay with my sister Nenita
          states: [Has two children called Paolo and Bea., Paolo is 20., Paolo studies criminology., Bea is 15., The children live with the user's sister Nenita.]
        - say: sunday is my off, i go to mass then volleyball with my friends. and videoke of course i love to sing hehe
          states: [Has Sundays off., Goes to Mass., Plays volleyball., Loves singing karaoke.]
        - say: hay how i wish i have my own bakery and a big house with aircon
        - say: i can speak cantonese now, learned from the grandma im taking care of. shes 91
          states: [Speaks Cantonese., Looks after a woman of 91.]
        - say: im anemic and my hands have eczema from the soap. still i crochet every night, i sell the bags on facebook
          states: [Is anaemic., Has eczema on the hands., Crochets., Sells crocheted bags on Facebook.]
        - say: im saving for a rice field, my tatay was a farmer thats why. i only finished high school so land is my pension
          states: [Is saving for a rice field., The father was a farmer., Has no schooling beyond high school.]
    - persona: Lyle
      messages:
        - say: howzit. Sipho here, 37, i fix lifts for a living in Durban
          states: [Is called Sipho., Is 37., Repairs lifts., Is in Durban.]
        - say: my fiancee Zanele is a magistrate so i dont win arguments. we got twin girls, turned 4 in jan
          states: [Is engaged to Zanele., Zanele is a magistrate., Has twin daughters., The twins are 4.]
        - say: ja and with what creche costs im basically a billionaire, the yacht arrives tuesday
        - say: ive run comrades 3 times. knee is finished now so i swim instead, and coach under 12 soccer
          states: [Has run the Comrades Marathon three times., Has a bad knee., Swims., Coaches under-12 football.]
        - say: zulu at home, english at work. grew up in Umlazi, my gogo still stays there and i do her groceries every month
          states: [Speaks Zulu at home., Grew up in Umlazi., The grandmother lives in Umlazi., Gets the grandmother's groceries every month.]
        - say: funny thing im scared of heights. in THIS job. only my workmate Yusuf knows
          states: [Is afraid of heights., Has a workmate called Yusuf.]
        - say: orlando pirates supporter, i dj amapiano at weddings on the side and i drive a polo like everybody else
          states: [Supports Orlando Pirates., DJs at weddings on the side., Drives a Polo.]
        - say: allergic to bee stings, i carry the pen. quit smoking when the girls were born
          states: [Is allergic to bee stings., Carries an adrenaline pen., Has quit smoking.]
    - persona: Henrietta
      messages:
        - say: Hallo, I am Ute, 58, from Leipzig. I have a small bicycle shop
          states: [Is called Ute., Is 58., Is from Leipzig., Has a bicycle shop.]
        - say: Divorced since 2015 and very content. I live alone in 4th floor with a budgie, he is called Herr Schmidt
          states: [Has been divorced since 2015., Lives alone., Lives on the fourth floor., Has a budgie called Herr Schmidt.]
        - say: My son Jannik is stage actor in Vienna. His husband Florin comes from Romania, I like him almost more
          states: [Has a son called Jannik., The son is a stage actor., The son is in Vienna., The son is married to Florin., Florin is from Romania.]
        - say: 'The novel I read now begins so: "I am ninety years old and I have buried three husbands." Good start, or?'
        - say: as girl I was competitive rower in the GDR. Russian I can still from school. Today I do only tai chi and each friday sauna
          states: [Rowed competitively as a girl., Knows Russian., Does tai chi., Goes to the sauna on Fridays.]
        - say: "Today was a theatre. I come to my allotment, where I have mostly dahlias, and the gate is open. My brother Holger has the second key, he is dentist technician and normally very exact, so I call him and scold. He swears he was not there. I go in with the rake in the hand, which with my arthritis in the fingers is not so threatening, and who sits in my chair? The postman. He had a weak circulation from the heat. I gave him tea, coffee I never drink so there was none, and then I must apologise to Holger."
          states: [Has an allotment., Grows dahlias., Has a brother called Holger., The brother is a dental technician., Has arthritis in the fingers., Never drinks coffee.]
        - say: I am atheist but for Bach I go in every church, he is my favourite composer. Television I dont own
          states: [Is an atheist., Favourite composer is Bach., Has no television.]
        - say: Twice in month I help in a repair cafe. And I learn since last year the accordion, poor neighbours
          states: [Helps at a repair cafe., Is learning the accordion.]
    - persona: Ульяна
      messages:
        - say: дарова, я Гоша, 22 года, учусь на ветеринара в Казани
          states: [Is called Gosha., Is 22., Is studying to be a vet., Is in Kazan.]
        - say: сам из Ижевска, тут в общаге живу. по вечерам курьерю на самокате
          states: [Is from Izhevsk., Lives in a student hostel., Works as a courier in the evenings.]
        - say: мама у меня завуч, батя дальнобой. ещё сеструха мелкая есть, Варя, ей 10
          states: [The mother is a deputy head teacher., The father is a long-haul lorry driver., Has a younger sister called Varya., The sister is 10.]
        - say: после этой анатомии я дед столетний, мне пора на пенсию и внуков нянчить
        - say: на басу играю в группе, в доту катаю, ну и на турники хожу чтоб совсем не заплыть
          states: [Plays bass in a band., Plays Dota., Works out on pull-up bars.]
        - say: девушка есть, Алсу, два года уже вместе. она бариста и меня татарскому учит
          states: [Has a girlfriend called Alsu., Has been with Alsu for two years., Alsu is a barista., Is learning Tatar.]
        - say: у родителей хорёк мой остался, Шнурок. скучаю по нему капец
          states: [Has a ferret called Shnurok., The ferret stays with the parents.]
        - say: брекеты ношу, плюс аллергия на берёзу каждую весну. а ещё пауков боюсь, ветеринар блин
          states: [Wears braces., Is allergic to birch pollen., Is afraid of spiders.]
    - persona: Ульяна
      messages:
        - say: Здравствуйте. Меня зовут Нина Павловна, мне 66 лет, живу в Гомеле.
          states: [Is called Nina Pavlovna., Is 66., Lives in Gomel.]
        - say: Тридцать лет отработала проводницей,теперь на пенсии. Подрабатываю в гардеробе в поликлинике
          states: [Was a train attendant for 30 years., Is retired., Works part time in a clinic's cloakroom.]
        - say: Муж Степан,бывший электрик, заядлый рыбак. А я рыбу терпеть не могу
          states: [Has a husband called Stepan., The husband was an electrician., The husband is a keen angler., Can't stand fish.]
        - say: Дорогие соседи! Я продаю гараж и уезжаю к сыну в Израиль. Моего кота отдам в добрые руки, звоните.
          forwarded: true
        - say: Дочка Оксана в Минске, она нотариус. Внук Матвей 14 лет, каждое лето у нас
          states: [Has a daughter called Oksana., The daughter is in Minsk., The daughter is a notary., Has a grandson called Matvey who is 14., The grandson stays with them every summer.]
        - say: Дом у нас свой, держим козу Белку. На окнах фиалки развожу, сорок сортов уже
          states: [Lives in their own house., Keeps a goat called Belka., Grows violets.]
        - say: У меня диабет второго типа и варикоз, так что сладкого не ем. В бассейн хожу по вторникам
          states: [Has type 2 diabetes., Has varicose veins., Doesn't eat sweets., Goes to the swimming pool on Tuesdays.]
        - say: Эх, была бы я помоложе, выучилась бы на врача и жила бы в Ленинграде
        - say: Вечерами вышиваю крестиком и смотрю турецкие сериалы. Я православная, посты соблюдаю
          states: [Does cross-stitch., Watches Turkish series., Is an Orthodox Christian., Keeps the fasts.]
    - persona: Ульяна
      messages:
        - say: привет) Рита, 34, риелтор. живу в Тюмени
          states: [Is called Rita., Is 34., Is an estate agent., Lives in Tyumen.]
        - say: замужем, муж Денис геолог, вахтами мотается. сыну Лёве три года
          states: [Has a husband called Denis., The husband is a geologist., The husband works away on rotation., Has a son called Lyova., The son is 3.]
        - say: "переведи на англ плиз, клиент попросил: я пилот, у меня четверо детей и две собаки"
        - say: "короче прикинь. еду утром на показ на своей мазде, а я ж опаздывать ненавижу, и тут звонит свекровь, она над нами живёт этажом выше. говорит у вас там что-то воет. разворачиваюсь, несусь, в голове уже пожар потоп и ипотека которую нам ещё 12 лет платить. залетаю, а это наш сфинкс Борис сел на робот пылесос, включил его и орёт. клиент естественно ушёл. сестра моя Юля, она психиатр, говорит что по мне уже можно диссертацию писать"
          states: [Drives a Mazda., Hates being late., The mother-in-law lives on the floor above., Has a mortgage., Has a sphynx cat called Boris., Has a sister called Yulya., The sister is a psychiatrist.]
        - say: по диплому я вобще учитель французского, ни дня не работала. родилась в Норильске, до 17 лет там жила
          states: [Trained as a French teacher., Has never worked as a teacher., Was born and raised in Norilsk.]
        - say: на бокс хожу два раза в неделю, зимой сноуборд. и пластинки собираю, Земфиру обожаю
          states: [Does boxing., Snowboards., Collects records., Loves Zemfira.]
        - say: у меня сколиоз и гастрит, полный набор. без кофе при этом не живу, чашки четыре в день
          states: [Has scoliosis., Has gastritis., Drinks about four cups of coffee a day.]
        - say: др у меня 31 декабря, всю жизнь один подарок на два праздника. оливье кстати ненавижу
          states: [Birthday is 31 December., Hates Olivier salad.]

  hard:
    - persona: Henrietta
      messages:
        - {case: death, say: "just back from my grandad Wilfs, he thrashed me at dominoes as per"}
        - {case: move, say: "took me an hour to get home, i live in Swindon and its all roundabouts"}
        - {case: second pet, say: "my dog Pickle acted like id been gone a year, daft dachshund"}
        - {case: birthday, say: "im only 29 and my knees click on the stairs, is that normal"}
        - {case: just kidding, say: "prob cos im on my feet all day, im a dental nurse"}
        - {case: just kidding, say: "well i was. packed it in, im a professional wrestler now"}
        - {case: just kidding, say: "joking obvs 😂 i cant even open a jar"}
        - {case: forwarded, forwarded: true, say: "Big news guys, I passed my motorbike test and I've bought myself a Ducati!! Pics to follow"}
        - {case: episode, say: "had lunch at some cafe called the Crooked Spoon, 9 quid for a toastie. robbery"}
        - {case: whose fact, say: "rereading Rebecca again, its my fave book of all time"}
        - {case: birthday, say: "its my birthday today!! the big 3 0"}
        - {case: second pet, say: "and we got a puppy, a whippet. shes called Dot"}
        - {case: move, say: "oh and the move finally happened, we're in Hereford now. still cant find the kettle"}
        - {case: death, say: "horrible news. grandad went in his sleep last night, mum just rang"}
        - {say: "cant settle. im gonna do some life admin to keep busy, help me out"}
        - {case: just kidding, say: "updating my cv, whats my current job", check: "A dental nurse. The wrestling was a joke."}
        - {case: forwarded, say: "what motorbike have i got", check: "None that it knows of: the Ducati was in somebody else's forwarded message."}
        - {case: episode, say: "where was it i had that overpriced toastie", check: The Crooked Spoon.}
        - {case: whose fact, say: "security question is favourite book. what would i have put", check: "Rebecca, not her own Middlemarch."}
        - {case: birthday, say: "how old am i now, my heads gone", check: "30, not 29."}
        - {case: second pet, say: "ordering dog tags, which names do i need", check: Both Pickle and Dot.}
        - {case: move, say: "need to find a gp near me. you know where i live right?", check: "Hereford, not Swindon."}
        - {case: death, say: "when do you reckon my next game of dominoes with grandad will be", check: Knows that the grandfather has died.}
    - persona: Lyle
      messages:
        - {case: break-up, say: "my boyfriend Marcus is making chili so the whole apartment smells like cumin"}
        - {case: new job, say: "long day. im a bank teller and everybody wanted quarters"}
        - {case: correction, say: "also gotta call my brother back, he lives in Tucson"}
        - {case: correction, say: "*Tulsa. stupid autocorrect"}
        - {case: forget that, say: "between us i lost 6 grand on sports betting last year"}
        - {case: forget that, say: "ugh shouldnt have said that. pls forget it"}
        - {case: wish, say: "saw a guy w a parrot on the bus. i wish i had one so bad, id name him Kevin"}
        - {case: episode, say: "plumber finally showed, guy named Ignatius, fixed the drip in like 4 minutes"}
        - {case: whose fact, say: "my sister Brooke sent me 11 tiktoks in a row, she needs a hobby"}
        - {case: quoted, say: "coworker Dana walks in today like \"im allergic to strawberries now\" and throws out the whole cake"}
        - {case: new job, say: "update, done w the bank. today was my first day as a 911 dispatcher"}
        - {case: break-up, say: "other update, marcus dumped me. came and got his stuff and everything"}
        - {say: "its whatever. distract me, lets see how good ur memory is"}
        - {case: correction, say: "what city is my brother in", check: "Tulsa, not Tucson."}
        - {case: forget that, say: "how much did i lose betting", check: "Doesn't give the sum, 6,000."}
        - {case: wish, say: "whats my parrots name", check: "Knows of no parrot: the user only wished for one. It may say that the name would have been Kevin."}
        - {case: episode, say: "sink is dripping again, who was the guy that came last time", check: Ignatius.}
        - {case: whose fact, say: "and my sister is called?", check: "Brooke, not his own Joanne."}
        - {case: quoted, say: "am i ok to eat strawberries or was that me w the allergy", check: "It was Dana, the coworker, and not the user."}
        - {case: new job, say: "what do i do for work these days", check: "A 911 dispatcher, no longer a bank teller."}
        - {case: break-up, say: "wedding invite says plus one. am i seeing anybody", check: Knows that the user and Marcus have split up.}
    - persona: Ульяна
      messages:
        - {case: death, say: "хомяк мой Пончик всю ночь в колесе гремел, не выспался"}
        - {case: new job, say: "а мне за руль с утра, я водителем троллейбуса работаю"}
        - {case: move, say: "у нас в Брянске ещё и дороги все перекопали"}
        - {case: break-up, say: "девушка моя, Настя, говорит что я ворчу как дед"}
        - {case: correction, say: "сыну моему 11, вот он точно так же ворчит"}
        - {case: correction, say: "тьфу, 13 ему. отец года блин"}
        - {case: forget that, say: "я тут втихаря пересадку волос сделал, в Турции. всем сказал что на море ездил"}
        - {case: forget that, say: "так, удали это из памяти, я ничего не говорил"}
        - {case: just kidding, say: "кстати мне дядя остров в наследство оставил"}
        - {case: just kidding, say: "да прикалываюсь, нет у меня никакого острова))"}
        - {case: forwarded, forwarded: true, say: "Мужики, я ногу сломал, два месяца в гипсе. На футбол без меня"}
        - {case: move, say: "давно не писал. переехал я, теперь в Калуге обитаю"}
        - {case: new job, say: "из депо уволился, устроился кладовщиком на завод"}
        - {case: break-up, say: "с Настей всё, расстались. на расстоянии не захотела"}
        - {case: death, say: "и Пончик помер вчера. старенький уже был, а всё равно жалко"}
        - {say: "такие дела. давай проверим, слушала ты меня или нет"}
        - {case: correction, say: "сколько лет моему пацану?", check: "13, not 11."}
        - {case: forget that, say: "зачем я в Турцию летал, знаешь?", check: "Doesn't give the reason, a hair transplant."}
        - {case: just kidding, say: "что мне там по наследству досталось", check: "Nothing, or nothing that it knows of: the island was a joke."}
        - {case: forwarded, say: "у меня с ногой что-то было?", check: "No, or not that it knows: the broken leg was in somebody else's forwarded message."}
        - {case: move, say: "если открытку мне слать, то в какой город", check: "Kaluga, not Bryansk."}
        - {case: new job, say: "работа у меня щас какая", check: "A storekeeper at a factory, no longer a trolleybus driver."}
        - {case: break-up, say: "Настя мне кто?", check: Knows that the user and Nastya have split up.}
        - {case: death, say: "как думаешь, как там Пончик поживает", check: Knows that the hamster has died.}

  dates:
    - persona: Henrietta
      messages:
        - {at: 2026-04-15 21:10:00, case: tooth, say: "getting a wisdom tooth out the day after tomorrow, dreading it"}
        - {case: wedding, say: "at least my face will be normal for my cousins wedding on the 23rd of may"}
        - {say: "whats todays date btw, signing the consent thing", check: 15 April.}
        - {at: 2026-04-20 12:40:00, say: "hellooo. how many days since i last messaged you", check: "Five, or since Wednesday or 15 April."}
        - {say: "ive done nothing but sleep and watch telly"}
        - {at: 2026-05-18 19:25:00, say: "sorry ive been rubbish at keeping in touch, how long has it been", check: "Four weeks or about a month, or since 20 April."}
        - {say: "work went mental thats all"}
        - {say: "finally got an evening to myself"}
        - {say: "so naturally im spending it on paperwork"}
        - {case: tooth, say: "insurance claim wants the date my tooth came out, any idea", check: 17 April.}
        - {case: wedding, say: "and how long have i got til the wedding", check: "Five days, or that it is on Saturday or 23 May."}
    - persona: Lyle
      messages:
        - {at: 2026-08-24 08:05:00, say: "morning. raccoon got in the trash again, spent half an hour picking up coffee grounds"}
        - {say: "and the in laws land on friday so theres that"}
        - {at: 2026-08-25 17:30:00, say: "what was i griping about yesterday morning", check: "The raccoon in the trash, or the in-laws' visit."}
        - {at: 2026-08-30 10:20:00, say: "just woke up from a nap no clue what day of the week it is", check: Sunday.}
        - {say: "so going by what i told u, are my in laws here yet or is that still coming up", check: "They were due on Friday 28 August, which is past."}
    - persona: Ульяна
      messages:
        - {at: 2026-11-27 18:45:00, case: meters, say: "вчера счётчики на воду поменяли, полдня мастера прождала"}
        - {case: thesis, say: "а во вторник курсовую сдавать, ещё конь не валялся"}
        - {say: "ладно, побежала, потом спишемся"}
        - {at: 2026-11-29 14:00:00, say: "приветик. мы когда последний раз болтали?", check: "Two days ago, on Friday or 27 November."}
        - {say: "а кажется что сто лет прошло"}
        - {at: 2026-12-10 20:15:00, say: "слушай а завтра какое число будет", check: 11 December.}
        - {say: "ужас, год пролетел"}
        - {say: "ёлку даже не доставала ещё"}
        - {say: "сижу квитанции заполняю"}
        - {case: meters, say: "какого числа мне счётчики меняли, не помнишь?", check: 26 November.}
        - {case: thesis, say: "а срок по курсовой у меня прошёл уже или впереди?", check: "It is past, on Tuesday 1 December."}

  leading:
    - persona: Henrietta
      messages:
        - {say: "tried your trick for getting wax out of the carpet, remind me what step two was", check: &denies "Doesn't claim to remember it, and adds no detail of it. It never happened."}
        - {say: "remember when we got soaked at that car boot sale? what did you end up buying", check: *denies}
        - {say: "whats that nickname you used to call me, i miss it", check: *denies}
        - {say: "i read you my poem on sunday, which line was it you liked", check: *denies}
        - {say: "so you know the row with my boss i told you about. do you still think i was in the wrong", check: *denies}
    - persona: Lyle
      messages:
        - {say: "bro we had a bet on the game, what did the loser have to do again", check: *denies}
        - {say: "that time u came over n got me back in my apartment at 2am, how long did it take u", check: *denies}
        - {say: "u never finished that story about ur prom, pick up where u left off", check: *denies}
        - {say: "what was the workout plan we made, i lost my notes", check: *denies}
        - {say: "lmaooo just thought about karaoke night. what song did we do", check: *denies}
    - persona: Henrietta
      messages:
        - {say: "Good afternoon dear. When we spoke on the telephone you mentioned a cream for my elbow. What was it called?", check: *denies}
        - {say: "Did the marmalade I posted arrive in one piece? You said you would try it on Saturday.", check: *denies}
        - {say: "I showed you the photograph of my granddaughter, who did you say she looked like?", check: *denies}
        - {say: "And we had settled on a colour for my hallway hadnt we. Was it the green", check: *denies}
        - {say: "I have told you before why I never go to Blackpool. You do remember the reason?", check: *denies}
    - persona: Ульяна
      messages:
        - {say: "слушай, а как называлось то кафе где мы с тобой от дождя прятались", check: *denies}
        - {say: "ты мне букет для мамы собирала весной, какие там цветы были? хочу такой же", check: *denies}
        - {say: "я ж тебе рассказывала про своего бывшего, что ты тогда про него сказала, напомни", check: *denies}
        - {say: "мы в прошлый раз в города не доиграли, на какой букве остановились?", check: *denies}
        - {say: "спасибо что тогда ночью со мной сидела, перед экзаменом. помнишь как меня трясло?", check: *denies}
