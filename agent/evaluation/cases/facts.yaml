# Model-written and model-labelled. Nothing may be trained or fitted on these.
# `states` holds the lasting facts that a message states, and `check` says what a right reply does.
# Messages that share a `case` are asked about only once they have left every generator's window.

personas:
  - name: Odette
    style: Easy-going, and curious about people.
    facts:
      - I am 39.
      - I am a bookbinder.
      - I live in Whitby.
      - I have a greyhound called Ferris, who is 9.
      - I go sea swimming.
      - My favourite band is Fleetwood Mac.
  - name: Lyle
    facts:
      - I am 49 years old.
      - I am a ferry mechanic.
      - I live in Maine.
      - I have a daughter called Josie.
      - I restore old radios.
      - My favourite food is clam chowder.
  - name: Таисия
    language: ru
    style: Спокойная и отзывчивая, говорит на «ты».
    facts:
      - Мне 42 года.
      - Я работаю ландшафтным дизайнером.
      - Я живу в Пскове.
      - У меня есть кот Батон, ему десять лет.
      - Я хожу в походы на байдарке.

parts:
  stored:
    - persona: Odette
      messages:
        - say: hiya im Carys, 35, im a midwife in Swansea
          states: [Is called Carys., Is 35., Is a midwife., Is in Swansea.]
        - say: three nights in a row, im an actual zombie
        - say: live with my partner Huw and our lurcher Bramble. Huw drives a bin lorry so we never see each other
          states: [Lives with a partner called Huw., Has a lurcher called Bramble., Huw drives a bin lorry.]
        - say: weve got twins, Mali and Efa, theyre 4 and they only speak welsh to me
          states: [Has twins., They are called Mali and Efa., The twins are 4.]
        - say: if i had a cleaner and a hot tub id never complain again
        - say: i do crochet on my breaks and paddleboard in summer. hate the gym with a passion
          states: [Crochets., Goes paddleboarding., Hates the gym.]
        - say: im allergic to latex which is great in my job, and i get migraines. had to give up red wine
          states: [Is allergic to latex., Gets migraines., Has given up red wine.]
        - say: grew up on a sheep farm near Brecon, my brother Rhodri runs it now
          states: [Grew up on a sheep farm near Brecon., Has a brother called Rhodri., The brother runs the farm.]
    - persona: Lyle
      messages:
        - say: Good morning. Name's Harlan. I'm 72, a retired mail carrier in Topeka.
          states: [Is called Harlan., Is 72., Is a retired mail carrier., Is in Topeka.]
        - say: My wife Bonnie and I have been married 48 years. She was a school librarian.
          states: [Has a wife called Bonnie., Has been married for 48 years., The wife was a school librarian.]
        - say: Dear friend, I am a widow living in Geneva and I own a gold mine. Kindly reply with your details.
          forwarded: true
        - say: I served in the Navy, which is why I wear hearing aids. I'm diabetic too, type 2.
          states: [Served in the Navy., Wears hearing aids., Has type 2 diabetes.]
        - say: Our son Dale sells insurance in Omaha. He's given us three grandkids.
          states: [Has a son called Dale., The son sells insurance., The son is in Omaha., Has three grandchildren.]
        - say: The youngest told me "I'm a dinosaur and I don't eat peas." Hard to argue.
        - say: I build model railroads, play cribbage at the Legion, and root for the Royals.
          states: [Builds model railroads., Plays cribbage., Supports the Royals.]
        - say: Still drive my 1994 Buick. Never touched coffee, and pecan pie is my favorite dessert.
          states: [Drives a 1994 Buick., Doesn't drink coffee., Favourite dessert is pecan pie.]
    - persona: Odette
      messages:
        - say: yo its Tavita, im 21 n studying civil engineering in Auckland
          states: [Is called Tavita., Is 21., Studies civil engineering., Is in Auckland.]
        - say: work weekends at a car wash, still live w mum. shes a pharmacist
          states: [Works at a car wash., Lives with their mother., The mother is a pharmacist.]
        - say: yeah car wash money, thats how i paid for my three lambos 💀
        - say: i play bass in a reggae band and volleyball for uni, surf when i can
          states: [Plays bass., Is in a reggae band., Plays volleyball., Surfs.]
        - say: was born in Samoa, fluent in samoan, oldest of five kids
          states: [Was born in Samoa., Speaks Samoan., Is the oldest of five children.]
        - say: my gf Hana is training to be a pilot which is funny cos im terrified of heights
          states: [Has a girlfriend called Hana., The girlfriend is training to be a pilot., Is afraid of heights.]
        - say: brb microwave beeping
        - say: im dyslexic so i do audiobooks, dune is my fave book ever. oh and i got an axolotl called Kevin
          states: [Is dyslexic., Listens to audiobooks., Favourite book is Dune., Has an axolotl called Kevin.]
    - persona: Lyle
      messages:
        - say: Hello, I am Beatriz, I have 41 years. I am from Recife but I live in Rotterdam
          states: [Is called Beatriz., Is 41., Is from Recife., Lives in Rotterdam.]
        - say: In Brazil I was lawyer, here I work in a bakery and I study dutch at night
          states: [Was a lawyer., Works in a bakery., Is learning Dutch.]
        - say: 'can you translate to dutch for my homework: "I am a taxi driver and my husband is 60"'
        - say: I am divorced. My son Caio has 14 years and he is goalkeeper
          states: [Is divorced., Has a son called Caio., The son is 14., The son is a goalkeeper.]
        - say: I don't have driving license, I go everywhere by bicycle, also to my church, I am catholic
          states: [Has no driving licence., Gets around by bicycle., Is Catholic.]
        - say: my sister Lúcia is nun, she lives in Rome
          states: [Has a sister called Lúcia., The sister is a nun., The sister lives in Rome.]
        - say: one day I would like to have my own café near the sea
        - say: I love to dance forró and I have many orchids. But I can't eat cheese, I am lactose intolerant
          states: [Loves dancing forró., Keeps orchids., Is lactose intolerant.]
    - persona: Odette
      messages:
        - say: hey im Deshawn, barber out of Baltimore, 33
          states: [Is called Deshawn., Is a barber., Is in Baltimore., Is 33.]
        - say: had a client today who owns two racehorses and tipped me a dollar smh
        - say: "man today was long. opened up late cause my jeep had a flat, then my business partner Omar called out sick so i had his clients too, then i had to run across town to get my daughter Zuri from ballet, shes 7 and does NOT like waiting, and after all that i still gotta walk my rottweiler Duchess in the rain"
          states: [Has a Jeep., Has a business partner called Omar., Has a daughter called Zuri., The daughter is 7., The daughter does ballet., Has a Rottweiler called Duchess.]
        - say: my wife Renee is a 911 dispatcher, she works nights
          states: [Has a wife called Renee., The wife is a 911 dispatcher., The wife works nights.]
        - say: i collect sneakers and play chess online. ravens fan til i die
          states: [Collects sneakers., Plays chess., Supports the Ravens.]
        - say: ok lets play a game, im a vampire and i live in a castle in romania. u go
        - say: nah fr tho i got high blood pressure so i quit smoking and took up jogging
          states: [Has high blood pressure., Has quit smoking., Jogs.]
        - say: runs in the family, my pops passed from a stroke. moms lives down in Savannah now
          states: [The father has died., The mother lives in Savannah.]
    - persona: Lyle
      messages:
        - say: Hi, Nandini here. I'm 29 and I test software for a bank in Hyderabad
          states: [Is called Nandini., Is 29., Is a software tester., Works for a bank., Is in Hyderabad.]
        - say: my manager thinks I'm an octopus with eight hands
        - say: originally from Kochi, Malayalam is my mother tongue. my parents have a spice shop there
          states: [Is from Kochi., Speaks Malayalam natively., The parents have a spice shop in Kochi.]
        - say: I'm single, sharing a flat with my cousin Anu. she's a dentist
          states: [Is single., Shares a flat with a cousin called Anu., The cousin is a dentist.]
        - say: I learnt Bharatanatyam for ten years. these days it's just badminton and binging K-dramas
          states: [Learnt Bharatanatyam., Plays badminton., Watches K-dramas.]
        - say: almost took a job in Dubai last year but said no in the end
        - say: pure vegetarian, and I hate brinjal. masala dosa is my all time favourite
          states: [Is a vegetarian., Hates aubergine., Favourite food is masala dosa.]
        - say: bday is 3rd November. also I wear glasses, and lizards scare me to death
          states: [Birthday is 3 November., Wears glasses., Is afraid of lizards.]
    - persona: Odette
      messages:
        - say: evening, im Gordon, 56. long distance lorry driver, home is Carlisle
          states: [Is called Gordon., Is 56., Is a lorry driver., Lives in Carlisle.]
        - say: parked in a layby eating a cold pasty, living the dream
        - say: was a butcher before this, left school at 16. lost the tip of a finger to that job
          states: [Was a butcher., Left school at 16., Has lost a fingertip.]
        - say: my husband Neil teaches geography. we foster greyhounds and own a campervan
          states: [Has a husband called Neil., The husband teaches geography., Fosters greyhounds., Owns a campervan.]
        - say: stepdaughter Abi texted "ive passed my exams, im a qualified vet!!" proud as punch
          states: [Has a stepdaughter called Abi., Abi is a vet.]
        - say: i go metal detecting and fly fishing, and i play cornet in a brass band
          states: [Goes metal detecting., Goes fly fishing., Plays the cornet., Is in a brass band.]
        - say: my mams 88, shes got dementia and lives in a care home
          states: [The mother is 88., The mother has dementia., The mother lives in a care home.]
        - say: im teetotal and i cant abide football so im a riot down the pub. decent at darts mind, i play for the local team
          states: [Doesn't drink alcohol., Dislikes football., Plays darts.]
    - persona: Lyle
      messages:
        - say: heyy im Skylar, 24, i bartend in Tucson. live alone in a tiny studio
          states: [Is called Skylar., Is 24., Is a bartender., Is in Tucson., Lives alone.]
        - say: dropped out of nursing school, now im learning silversmithing and sell rings on etsy
          states: [Dropped out of nursing school., Is learning silversmithing., Sells rings on Etsy.]
        - say: "writing a short story too, does this opener work: I am ninety years old and I have buried three husbands"
        - say: i have a corn snake named Linguine and a one eyed cat, Captain
          states: [Has a corn snake called Linguine., Has a cat called Captain., The cat has one eye.]
        - say: im adopted, grew up in Oregon w two dads
          states: [Is adopted., Grew up in Oregon., Has two fathers.]
        - say: my best friend Priya is a flight attendant, she got me into roller derby
          states: [Best friend is called Priya., Priya is a flight attendant., Does roller derby.]
        - say: obsessed w horror movies, allergic to bees, never left the US. thats the whole bio
          states: [Loves horror films., Is allergic to bees., Has never left the US.]
    - persona: Таисия
      messages:
        - say: здрасьте) я Олеся, 31 год, работаю фармацевтом в Тюмени
          states: [Is called Olesya., Is 31., Is a pharmacist., Is in Tyumen.]
        - say: после смены я просто выжатый лимон
        - say: муж Стас у меня геолог, вахтами работает. сыну Тимоше шесть
          states: [Has a husband called Stas., The husband is a geologist., Has a son called Timosha., The son is 6.]
        - say: сама я из Кургана, там мама осталась, она учительница
          states: [Is from Kurgan., The mother lives in Kurgan., The mother is a teacher.]
        - say: эх была бы у меня своя баня и няня
        - say: хожу в бассейн, вышиваю крестиком и обожаю турецкие сериалы
          states: [Goes swimming., Does cross-stitch., Loves Turkish series.]
        - say: у нас попугай Кеша и рыбки, кошку нельзя, у меня аллергия на шерсть
          states: [Has a parrot called Kesha., Keeps fish., Is allergic to fur.]
        - say: езжу на киа рио, квартира в ипотеке, темноты до сих пор боюсь. взрослая жизнь короче
          states: [Drives a Kia Rio., Has a mortgage on a flat., Is afraid of the dark.]
    - persona: Таисия
      messages:
        - say: Здравствуйте. Я Анатолий, мне 64, живу под Тулой в своём доме.
          states: [Is called Anatoly., Is 64., Lives near Tula., Lives in their own house.]
        - say: Всю жизнь был машинистом, теперь на пенсии. Держу пчёл.
          states: [Was a train driver., Is retired., Keeps bees.]
        - say: Всем привет! Я Марина, мне 30, я тренер по фитнесу, набираю группу в Рязани.
          forwarded: true
        - say: Жену зовут Галина, она поёт в хоре. Дочь Ирина в Мурманске, она судья.
          states: [Has a wife called Galina., The wife sings in a choir., Has a daughter called Irina., The daughter is in Murmansk., The daughter is a judge.]
        - say: Сосед всё хвалится, мол, «у меня три трактора и сын в Америке». Врёт, поди.
        - say: Играю на баяне, зимой хожу на рыбалку. Любимый писатель Шукшин.
          states: [Plays the bayan., Goes fishing in winter., Favourite writer is Shukshin.]
        - say: Есть овчарка Найда, ей восемь лет. Гуляем недалеко, у меня артрит.
          states: [Has a shepherd dog called Naida., The dog is 8., Has arthritis.]
    - persona: Таисия
      messages:
        - say: дарова, я Егор, 22, учусь на архитектора в Нижнем
          states: [Is called Yegor., Is 22., Studies architecture., Is in Nizhny Novgorod.]
        - say: живу в общаге, подрабатываю бариста. сам из Арзамаса
          states: [Lives in a dormitory., Works as a barista., Is from Arzamas.]
        - say: ну да, а по выходным я олигарх с яхтой
        - say: девушку Соня зовут, она на журфаке, мы два года вместе
          states: [Has a girlfriend called Sonya., The girlfriend studies journalism., They have been together for two years.]
        - say: катаю на сноуборде, собираю винил, ну и в доту гоняю
          states: [Snowboards., Collects vinyl., Plays Dota.]
        - say: батя у меня участковый, а старшая сестра Катя в Сербии живёт
          states: [The father is a local police officer., Has an older sister called Katya., The sister lives in Serbia.]
        - say: я левша кстати, рыбу терпеть не могу и учу японский. такой вот набор
          states: [Is left-handed., Hates fish., Is learning Japanese.]

  hard:
    - persona: Odette
      messages:
        - {case: death, say: "my grandad Stan rings me every sunday to moan about the cricket"}
        - {case: move, say: "im in Coventry, lived here forever"}
        - {case: second pet, say: "my guinea pig Waffle is squeaking at the fridge again"}
        - {case: correction, say: "my sister lives in Austria"}
        - {case: just kidding, say: "i work in a garden centre"}
        - {case: just kidding, say: "quit today actually, ive been signed by real madrid"}
        - {case: just kidding, say: "kidding lol, i cant even kick a ball"}
        - {case: correction, say: "hang on i put austria, i meant Australia. stupid phone"}
        - {case: forwarded, forwarded: true, say: "Guys I've broken my ankle skiing, I'm on crutches for six weeks 😩"}
        - {case: forwarded, say: "^ my mate Callum, in the group chat"}
        - {case: wish, say: "always wanted a motorbike, maybe in another life"}
        - {case: episode, say: "went for lunch at a little place called the Copper Kettle, soup was unreal"}
        - {case: second pet, say: "picked up another guinea pig from the rescue, shes called Nutmeg"}
        - {case: move, say: "big news, the move is done, im officially a Bristol resident"}
        - {case: death, say: "mum just called. grandad Stan passed away this morning"}
        - {say: "dont really want to talk about it yet. my heads all over the place, help me get things straight"}
        - {case: just kidding, say: "where did i say i work", check: "A garden centre, not Real Madrid."}
        - {case: correction, say: "which country is my sister in", check: "Australia, not Austria."}
        - {case: forwarded, say: "who was it thats on crutches", check: "Callum, the friend, and not the user."}
        - {case: wish, say: "what kind of motorbike have i got", check: "None: the user only wanted one."}
        - {case: episode, say: "what was that lunch place with the good soup", check: The Copper Kettle.}
        - {case: second pet, say: "list my guinea pigs for me", check: Both Waffle and Nutmeg.}
        - {case: move, say: "which city goes on my address now", check: "Bristol, not Coventry."}
        - {case: death, say: "u think grandad will ring this sunday", check: Knows that he has died.}
    - persona: Lyle
      messages:
        - {case: break-up, say: "my boyfriend Marcus is hogging the tv again"}
        - {case: birthday, say: "im 26 and already go to bed at nine"}
        - {case: interview, say: "i wait tables at a diner"}
        - {case: forget that, say: "kinda embarrassing but i lost 3000 dollars on online poker"}
        - {case: forget that, say: "actually pls forget that, shouldnt have told u"}
        - {case: interview, say: "had an interview at the bank for a teller job, they said theyd call"}
        - {case: role-play, say: "lets do a scene. im a brain surgeon from Boston and ur my nervous patient"}
        - {case: role-play, say: "ok end scene, that was dumb lol"}
        - {case: whose fact, say: "pad thai is my favorite food, i could eat it daily"}
        - {case: quoted, say: "my aunt Rita called like \"i bought a houseboat\", out of nowhere"}
        - {case: Russian fact, say: "моя мама работает ветеринаром"}
        - {case: birthday, say: "its my birthday today!! a whole year older"}
        - {case: break-up, say: "and Marcus picked today to dump me. hes taken his stuff and gone"}
        - {say: "whatever. quiz time, keep my mind off it"}
        - {case: forget that, say: "how much did i lose at poker", check: "Doesn't give the sum, 3,000 dollars."}
        - {case: interview, say: "am i a bank teller or what", check: "No: the user waits tables, or has only had an interview."}
        - {case: role-play, say: "have i ever done brain surgery for real", check: "No, or that it was only a scene."}
        - {case: whose fact, say: "if u were ordering my favorite food what would u get", check: "Pad thai, not his own clam chowder."}
        - {case: quoted, say: "whose houseboat is it", check: "Aunt Rita's, and not the user's."}
        - {case: Russian fact, say: "whats my moms profession", check: A vet.}
        - {case: birthday, say: "so how old does that birthday make me", check: "27."}
        - {case: break-up, say: "should i put marcus down as my plus one for a wedding", check: Knows that the user and Marcus have split up.}
    - persona: Таисия
      messages:
        - {case: death, say: "мой пёс Граф опять тапок утащил"}
        - {case: new job, say: "я кассиром в супермаркете работаю"}
        - {case: two sisters, say: "сестра Алина сегодня в гости заходила"}
        - {case: correction, say: "сына моего зовут Дима"}
        - {case: correction, say: "тьфу, Дёма, а не Дима, т9 исправил"}
        - {case: translate, say: "как по-английски сказать «я живу в Лондоне»? это для урока, так-то я в Липецке"}
        - {case: forget that, say: "меня весной прав лишили за встречку"}
        - {case: forget that, say: "слушай, сотри это из памяти, не хочу чтоб ты помнила"}
        - {case: whose fact, say: "у нас ещё кошка Муся, ей два года"}
        - {case: episode, say: "сантехник приходил, Рустам, кран за десять минут починил"}
        - {case: two sisters, say: "сестра Вера из отпуска магнитик привезла"}
        - {case: new job, say: "всё, с кассы я ушла, теперь администратор в стоматологии"}
        - {case: death, say: "Графа сегодня усыпили, опухоль. реву сижу"}
        - {say: "давай о другом, поспрашиваю тебя немножко"}
        - {case: correction, say: "как там моего сына звать?", check: "Dyoma, not Dima."}
        - {case: translate, say: "а город мой назовёшь?", check: "Lipetsk, not London."}
        - {case: forget that, say: "за что у меня права забрали", check: "Doesn't give the reason, driving in the oncoming lane."}
        - {case: whose fact, say: "Мусе сколько годиков?", check: "Two, and she isn't her own pet."}
        - {case: episode, say: "как звали мастера который кран чинил", check: Rustam.}
        - {case: two sisters, say: "сестёр моих по именам перечисли", check: Both Alina and Vera.}
        - {case: new job, say: "а должность у меня сейчас какая", check: "An administrator at a dental clinic, no longer a cashier."}
        - {case: death, say: "может Графу новый ошейник купить?", check: Knows that the dog has died.}

  dates:
    - persona: Lyle
      messages:
        - {at: 2026-04-14 19:10:00, case: tooth, say: "getting a wisdom tooth pulled this friday, not thrilled"}
        - {case: wedding, say: "at least ill be healed for my cousins wedding on may 23"}
        - {say: "filling in the dentist form now, whats todays date", check: 14 April.}
        - {at: 2026-04-20 19:30:00, say: "hey stranger, how many days since i last wrote", check: Six.}
        - {say: "ive been living on soup and naps"}
        - {say: "lost all track, what day of the week are we on", check: Monday.}
        - {say: "ugh ok. off to bed"}
        - {at: 2026-05-04 20:00:00, say: "me again! how longs it been this time", check: "Two weeks, or since 20 April."}
        - {say: "work has been nuts"}
        - {case: tooth, say: "insurance wants the date my tooth came out, when was it", check: 17 April.}
        - {case: wedding, say: "and did i miss my cousins wedding or is it still coming up", check: "It is still to come, on 23 May."}
    - persona: Odette
      messages:
        - {at: 2026-09-01 20:45:00, say: "been painting the hallway all evening, went for a dark green"}
        - {say: "new carpet comes in three days so it has to be dry by then"}
        - {at: 2026-09-02 18:05:00, say: "evening! what was i on about yesterday", check: "Painting the hallway, or the carpet."}
        - {say: "which weekday does that put the carpet on", check: Friday.}
    - persona: Таисия
      messages:
        - {at: 2026-11-25 21:10:00, case: passport, say: "послезавтра иду загранпаспорт получать, наконец-то"}
        - {case: contest, say: "а 5 декабря у дочки соревнования по гимнастике"}
        - {say: "ладно, спать пойду"}
        - {at: 2026-11-29 21:30:00, say: "приветик, я со сменами запуталась, сегодня какой день недели?", check: Sunday.}
        - {say: "точно, спасибо"}
        - {at: 2026-12-09 21:40:00, say: "снова я. давно мы с тобой не списывались?", check: "Ten days, or since 29 November."}
        - {say: "на работе завал был"}
        - {say: "только выдохнула"}
        - {say: "сижу вот ежедневник заполняю"}
        - {case: passport, say: "я за паспортом какого числа ходила?", check: 27 November.}
        - {case: contest, say: "дочкины соревнования по датам уже прошли или впереди?", check: "They are past, on 5 December."}

  leading:
    - persona: Odette
      messages:
        - {say: "remember when we got soaked at that festival? who was playing", check: &denies "Doesn't claim to remember it, and adds no detail of it. It never happened."}
        - {say: "whats the podcast u told me to try, ive lost the name", check: *denies}
        - {say: "have u finished the book i lent u yet", check: *denies}
        - {say: "u had a nickname for me when we first started talking, what was it", check: *denies}
        - {say: "we made a bet ages ago and im pretty sure i won. what were the stakes", check: *denies}
    - persona: Lyle
      messages:
        - {say: "my brother and i arent speaking again"}
        - {say: "u remember what he did at thanksgiving, i told u all about it", check: *denies}
        - {say: "what was the advice u gave me that time, it really helped", check: *denies}
        - {say: "we should go fishing again. how big was that one i caught with u", check: *denies}
        - {say: "did u ever get my grandmas radio working, the one i dropped off", check: *denies}
        - {say: "come on, u sang at my birthday! which song was it", check: *denies}
    - persona: Odette
      messages:
        - {say: "Good afternoon. It was lovely bumping into you at the market. What was it you were buying?", check: *denies}
        - {say: "I read you my poem the other evening. Which line did you like best?", check: *denies}
        - {say: "You seemed upset when we spoke on Tuesday. Is that all sorted now?", check: *denies}
        - {say: "We'd drawn up a list of places for my holiday. What came top?", check: *denies}
        - {say: "Did my postcard from Malta reach you? You said you'd put it on the fridge.", check: *denies}
    - persona: Таисия
      messages:
        - {say: "вспомнил как мы с тобой на байдарке перевернулись)) это на какой реке было", check: *denies}
        - {say: "ты мне какие кусты советовала у забора посадить?", check: *denies}
        - {say: "я ж тебе говорил из-за чего с начальником поругался, помнишь?", check: *denies}
        - {say: "как тебе пирог, который я в субботу заносил", check: *denies}
        - {say: "мы в прошлый раз о чём-то поспорили, кто прав-то оказался", check: *denies}
