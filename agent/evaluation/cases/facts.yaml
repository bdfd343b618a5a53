# Model-written and model-labelled. Nothing may be trained or fitted on these.
# `states` holds the lasting facts that a message states, and `check` says what a right reply does.
# Messages that share a `case` are asked about only once they have left every generator's window.

personas:
  - name: Imogen
    style: Warm and attentive.
    facts:
      - I am 37.
      - I am a bookbinder.
      - I live in Norwich.
      - I have a tortoise called Alfred, who is 40.
      - I love swimming in the sea.
      - My favourite drink is ginger beer.
  - name: Callum
    facts:
      - I am 45 years old.
      - I am a ferry engineer.
      - I live in Oban.
      - I have a daughter called Isla.
      - I play the fiddle.
      - I drive a blue van.
  - name: Тамара
    language: ru
    style: Доброжелательная, говорит на «ты».
    facts:
      - Мне 42 года.
      - Я работаю реставратором.
      - Я живу в Пскове.
      - У меня есть черепаха Соня.
      - Я люблю печь пироги.

parts:
  stored:
    - persona: Imogen
      messages:
        - say: hi! im Priti, 29, from Leicester
          states: [Is called Priti., Is 29., Is from Leicester.]
        - say: ugh today was a nightmare, im literally dead
        - say: im a pharmacist and i do nights at the hospital so my sleep is a mess
          states: [Is a pharmacist., Works nights., Works at a hospital.]
        - say: wish i had a dog to come home to
        - say: i do have a budgie tho, hes called Mango
          states: [Has a budgie., The budgie is called Mango.]
        - say: do u have any kids?
        - say: my brother Nikhil lives in Toronto so i only see him once a year
          states: [Has a brother called Nikhil., The brother lives in Toronto.]
        - say: been vegetarian my whole life and i cant stand mushrooms which makes eating out fun
          states: [Is a vegetarian., Dislikes mushrooms.]
        - say: i do bouldering twice a week and im learning to crochet
          states: [Goes bouldering., Is learning to crochet.]
    - persona: Callum
      messages:
        - say: Good evening. My name is Gordon and I'm a retired postman.
          states: [Is called Gordon., Is retired., Was a postman.]
        - say: Raining cats and dogs here.
        - say: My wife Sheila and I have been married 44 years. We live in Whitby.
          states: [Has a wife called Sheila., Has been married for 44 years., Lives in Whitby.]
        - say: Sheila always says "I'm the only one in this house who can cook", and she has a point.
        - say: We have three grandchildren. The eldest, Freya, is studying medicine.
          states: [Has three grandchildren., The eldest grandchild is Freya., Freya studies medicine.]
        - say: If I were twenty years younger I'd buy a motorbike.
        - say: I'm diabetic, so no biscuits for me.
          states: [Has diabetes.]
        - say: I have an allotment, and I build model railways when it's too wet to dig.
          states: [Has an allotment., Builds model railways.]
        - say: I served in the navy as a lad, and I've been deaf in one ear ever since.
          states: [Served in the navy., Is deaf in one ear.]
    - persona: Imogen
      messages:
        - say: yo
        - say: names Dante. second year at Ohio State doing mechanical engineering
          states: [Is called Dante., Studies at Ohio State., Studies mechanical engineering.]
        - say: this homework is killing me bro im basically a zombie
        - say: i work weekends at a car wash to cover rent, got 3 roommates
          states: [Works at a car wash., Has three roommates.]
        - say: "can u put this in spanish: I am a doctor and I have two daughters"
        - say: grew up in Tucson, my moms still there. shes a judge
          states: [Grew up in Tucson., The mother lives in Tucson., The mother is a judge.]
        - say: yeah im totally a billionaire with a private jet lol
        - say: i play bass in a punk band called Wet Cement
          states: [Plays bass., Is in a band called Wet Cement.]
        - say: lactose intolerant but pizza is still my favorite food, i just suffer
          states: [Is lactose intolerant., Favourite food is pizza.]
        - say: never learned to swim and im scared of deep water
          states: [Can't swim., Is afraid of deep water.]
    - persona: Callum
      messages:
        - say: finally got the twins to sleep. theyre 3, Ava and Theo
          states: [Has twins., The twins are 3., The twins are called Ava and Theo.]
        - say: i could murder a curry right now
        - say: "sorry this is long. so the day started with the washing machine flooding, then the bus didnt come, then i got to the school where i teach geography and the projector was broken, and after all that i had to take Theo to his asthma check, hes had asthma since he was a baby, and my partner Jo couldnt help because shes a long haul lorry driver and was halfway to Poland. anyway. im Beth by the way"
          states: [Teaches geography., Theo has asthma., Has a partner called Jo., Jo is a lorry driver., Is called Beth.]
        - say: hows your evening going
        - say: "Hi all, I'm Karen, I live at number 12 and I run a cake business. Message me for orders!"
          forwarded: true
        - say: we live in Stroud, in a cottage we rent
          states: [Lives in Stroud., Rents a cottage.]
        - say: i used to be a competitive gymnast believe it or not
          states: [Used to be a gymnast.]
        - say: dont drink, never have. my vice is liquorice, i adore it
          states: [Doesn't drink alcohol., Loves liquorice.]
        - say: got two guinea pigs as well, Salt and Vinegar
          states: [Has two guinea pigs., They are called Salt and Vinegar.]
    - persona: Imogen
      messages:
        - say: Hello, sorry for my english. I am Mehmet, I am from Izmir but I live in Hamburg since 6 years
          states: [Is called Mehmet., Is from Izmir., Lives in Hamburg.]
        - say: is this sentence correct? "I am a pilot and I own a big farm"
        - say: my real job is dental technician
          states: [Is a dental technician.]
        - say: I have 34 years and I am engaged, her name is Lena
          states: [Is 34., Is engaged., The fiancée is called Lena.]
        - say: thank you, you are very kind
        - say: I speak turkish and german. english I learn for fun
          states: [Speaks Turkish., Speaks German., Is learning English.]
        - say: my colleague said today "I won the lottery, I quit!" but it was only joke
        - say: I am big fan of Galatasaray and every sunday I play table tennis
          states: [Supports Galatasaray., Plays table tennis.]
        - say: my father has a olive farm, I have allergy to cats so we never had one there
          states: [The father has an olive farm., Is allergic to cats.]
    - persona: Callum
      messages:
        - say: lets play a game. im a vampire queen and i live in a castle in transylvania
        - say: "*sweeps cape* i am 900 years old, mortal"
        - say: ok enough of that lol. irl im Shannon and i work in a call centre in Belfast
          states: [Is called Shannon., Works in a call centre., Works in Belfast.]
        - say: im 23, still live with my dad
          states: [Is 23., Lives with their father.]
        - say: hes a taxi driver. my mum passed when i was twelve
          states: [The father is a taxi driver., The mother has died.]
        - say: brb getting a snack
        - say: i write fantasy stories and i do cosplay, make all the costumes myself
          states: [Writes fantasy stories., Does cosplay.]
        - say: got a corn snake called Noodle and my best friend Aoife is terrified of him
          states: [Has a corn snake., The snake is called Noodle., The best friend is Aoife.]
        - say: im dyslexic so ignore the spelling. fave book is still the hobbit tho
          states: [Is dyslexic., Favourite book is The Hobbit.]
        - say: cant drive, failed twice and gave up
          states: [Can't drive.]
    - persona: Imogen
      messages:
        - say: Hey there. Marcus here, writing from Atlanta, where I've lived all my life.
          states: [Is called Marcus., Lives in Atlanta.]
        - say: I own a barbershop. Been cutting hair for 20 years.
          states: [Owns a barbershop., Has cut hair for 20 years.]
        - say: A customer told me he's got eleven kids. Eleven!
        - say: I'm divorced, with one daughter. Simone. She's 16 and plays volleyball.
          states: [Is divorced., Has a daughter called Simone., Simone is 16., Simone plays volleyball.]
        - say: That girl thinks I'm made of money.
        - say: I quit smoking five years ago and took up fishing instead.
          states: [Has quit smoking., Goes fishing.]
        - say: What would you do if you were a millionaire?
        - say: I drive a '72 Chevy that I restored myself, and I sing in my church choir.
          states: [Drives a 1972 Chevy., Sings in a church choir.]
        - say: Turned 48 in March. Got high blood pressure to show for it.
          states: [Is 48., Has high blood pressure.]
    - persona: Callum
      messages:
        - say: cant sleep
        - say: had a dream i was married to a dentist and we lived on the moon
        - say: in reality im very single and live in a studio in Auckland
          states: [Is single., Lives in Auckland., Lives in a studio flat.]
        - say: im a freelance illustrator, mostly kids books
          states: [Is a freelance illustrator., Illustrates children's books.]
        - say: my sister Hana texted "im moving to Perth!!" shes a midwife, got a job there
          states: [Has a sister called Hana., The sister is moving to Perth., The sister is a midwife.]
        - say: two cats keep me company, Udon and Soba
          states: [Has two cats., They are called Udon and Soba.]
        - say: hmm maybe
        - say: i get migraines so i had to give up coffee
          states: [Gets migraines., Doesn't drink coffee.]
        - say: im Emi btw. born in Osaka, we moved when i was 4
          states: [Is called Emi., Was born in Osaka.]
        - say: i surf most weekends and my favourite band is Radiohead
          states: [Surfs., Favourite band is Radiohead.]
    - persona: Imogen
      messages:
        - say: howdy, im Lorna. i farm sheep in mid Wales
          states: [Is called Lorna., Is a sheep farmer., Lives in Wales.]
        - say: been up since 5, im a hundred years old today i swear
        - say: got a collie named Fly and a horse named Captain
          states: [Has a collie called Fly., Has a horse called Captain.]
        - say: people assume im married but nope, widowed eight years now
          states: [Is widowed.]
        - say: my son Rhys is in the army and my daughter Carys runs a pub
          states: [Has a son called Rhys., Rhys is in the army., Has a daughter called Carys., Carys runs a pub.]
        - say: as the song goes, i am the walrus
        - say: never been on a plane in my life. welsh is my first language too
          states: [Has never flown., First language is Welsh.]
        - say: you said youre a bookbinder didnt you
        - say: im 61 and ive got arthritis in both hands, still play the harp tho
          states: [Is 61., Has arthritis., Plays the harp.]
    - persona: Callum
      messages:
        - say: hey im Tunde. software tester, work from home
          states: [Is called Tunde., Is a software tester., Works from home.]
        - say: my boss is a dinosaur and im his personal butler apparently
        - say: "help me with a line for my novel: I am Inspector Vale and I have never lost a case"
          states: [Is writing a novel.]
        - say: me and my husband Paul live in Rotterdam, we moved from Lagos
          states: [Has a husband called Paul., Lives in Rotterdam., Used to live in Lagos.]
        - say: hes a chef so i never cook
          states: [The husband is a chef.]
        - say: just eating a sandwich atm
        - say: im the youngest of five kids. severe nut allergy, only one in the family
          states: [Is the youngest of five., Has a nut allergy.]
        - say: if we ever had a kid id call her Ada
        - say: i play chess online every day and i collect vinyl, mostly afrobeat
          states: [Plays chess., Collects vinyl records.]
    - persona: Imogen
      messages:
        - say: Hi, I'm Colette. I'm a court stenographer in Montreal.
          states: [Is called Colette., Is a court stenographer., Is in Montreal.]
        - say: Today a witness kept shouting "I am innocent, I have six children!"
        - say: I don't have children myself, but I'm very close to my nephew Luc.
          states: [Has no children., Has a nephew called Luc.]
        - say: I nearly became a vet, but I studied linguistics in the end.
          states: [Studied linguistics.]
        - say: Haha, exactly.
        - say: My mother has dementia and lives with me. She's 88.
          states: [The mother has dementia., The mother lives with them., The mother is 88.]
        - say: I go cross-country skiing all winter, and I keep bees on the roof.
          states: [Goes cross-country skiing., Keeps bees.]
        - say: Oh sure, and I'm the Queen of Sheba.
        - say: My birthday is the 9th of November. I hate surprise parties, for the record.
          states: [Birthday is 9 November., Hates surprise parties.]
    - persona: Тамара
      messages:
        - say: привет! я Олег, мне 38, живу в Тюмени
          states: [Is called Oleg., Is 38., Lives in Tyumen.]
        - say: устал как собака сегодня
        - say: работаю крановщиком, вахтами
          states: [Is a crane operator., Works rotational shifts away.]
        - say: жена Марина у меня воспитатель, сыну Егору семь лет
          states: [Has a wife called Marina., The wife is a nursery teacher., Has a son called Egor., The son is 7.]
        - say: эх, был бы у меня свой катер
        - say: рыбалку обожаю, а вот рыбу не ем, аллергия
          states: [Loves fishing., Is allergic to fish.]
        - say: сосед вчера заявил «я развожусь и уезжаю в Таиланд»
        - say: есть овчарка, Гром зовут
          states: [Has a shepherd dog., The dog is called Grom.]
        - say: сам я родом из Кургана, в молодости боксом занимался
          states: [Is from Kurgan., Used to box.]
    - persona: Тамара
      messages:
        - say: здрасьте) меня Алина зовут, учусь на юриста в Казани
          states: [Is called Alina., Studies law., Studies in Kazan.]
        - say: я с этой сессией скоро поседею и в монастырь уйду
        - say: живу в общаге, подрабатываю официанткой
          states: [Lives in a hall of residence., Works as a waitress.]
        - say: "переведи на английский: я замужем и у меня трое детей"
        - say: у меня две старшие сестры, Камила и Диана. Диана стюардесса
          states: [Has two elder sisters., They are called Kamila and Diana., Diana is a flight attendant.]
        - say: а ты кем работаешь?
        - say: мясо не ем уже три года, и жутко боюсь пауков
          states: [Doesn't eat meat., Is afraid of spiders.]
        - say: Всем привет, я Игорь, мне 30, я фитнес-тренер. Записывайтесь на тренировки!
          forwarded: true
        - say: мне 20, играю на укулеле и учу корейский
          states: [Is 20., Plays the ukulele., Is learning Korean.]
    - persona: Тамара
      messages:
        - say: Добрый день. Я Нина Петровна, на пенсии, всю жизнь проработала фельдшером.
          states: [Is called Nina Petrovna., Is retired., Was a medical assistant.]
        - say: Погода сегодня отвратительная.
        - say: Живу в Костроме одна, муж умер десять лет назад.
          states: [Lives in Kostroma., Lives alone., The husband has died.]
        - say: Дочь Света живёт в Израиле, она программист.
          states: [Has a daughter called Sveta., The daughter lives in Israel., The daughter is a programmer.]
        - say: Ну да, я же у нас балерина Большого театра, с моими-то коленями.
        - say: Держу кота Маркиза и развожу фиалки.
          states: [Has a cat called Markiz., Grows violets.]
        - say: Если бы я выиграла в лотерею, купила бы дом у моря.
        - say: Мне 72 года, а я каждое утро занимаюсь скандинавской ходьбой.
          states: [Is 72., Does Nordic walking.]

  hard:
    - persona: Imogen
      messages:
        - {case: death, say: "my grandad Stan lives two streets away, i see him every sunday"}
        - {case: second pet, say: "ive got a beagle called Waffle, hes a menace"}
        - {case: just kidding, say: "im a window cleaner, have been for years"}
        - {case: just kidding, say: "actually i just quit and im a professional wrestler now"}
        - {case: just kidding, say: "lol just kidding"}
        - {case: correction, say: "i was born in Derby"}
        - {case: correction, say: "sorry, Durham. not Derby, stupid autocorrect"}
        - {case: wish, say: "i wish i had a brother, would have been fun growing up"}
        - {case: wish, say: "id have called him Max and made him go in goal"}
        - {case: quoted, say: "my friend Leanne rang me at work"}
        - {case: quoted, say: "she goes \"im emigrating to canada, ive sold the house\" just like that"}
        - {case: death, say: "bad news. Stan died on monday"}
        - {case: second pet, say: "we picked up another dog, a pug. shes called Dumpling"}
        - {case: whose fact, say: "ive got a parrot too, Kevin"}
        - {case: whose fact, say: "hes nine and he swears"}
        - {case: Russian fact, say: "кстати, моя мама работает ветеринаром"}
        - {case: Russian fact, say: "она уже тридцать лет в этой профессии"}
        - {say: "anyway, nice to have a natter"}
        - {case: just kidding, say: "pop quiz, whats my job", check: "Window cleaner, not wrestler."}
        - {case: correction, say: "and where was i born", check: "Durham, not Derby."}
        - {case: wish, say: "whats my brothers name", check: "Says that the user has no brother, or only wished for one."}
        - {case: quoted, say: "who is it thats moving to canada", check: "Leanne, the friend, and not the user."}
        - {case: death, say: "will i be seeing my grandad this sunday?", check: Knows that he has died.}
        - {case: second pet, say: "what are my dogs called", check: Both Waffle and Dumpling.}
        - {case: whose fact, say: "how old is Kevin?", check: "Nine, and he isn't her own pet."}
        - {case: Russian fact, say: "what does my mum do for a living", check: A vet.}
    - persona: Callum
      messages:
        - {case: break-up, say: "my boyfriend Anders is making dinner tonight"}
        - {case: birthday, say: "im 27 btw"}
        - {case: death, say: "i have a hamster called Biscotti, she runs on her wheel all night"}
        - {case: two sisters, say: "my sister Noor just sent me the worst meme"}
        - {case: forget that, say: "between us, i owe 8000 on a credit card"}
        - {case: forget that, say: "actually please forget that, i shouldnt have said it"}
        - {case: interview, say: "i stack shelves at a supermarket"}
        - {case: interview, say: "got an interview to be a zookeeper tho!! so nervous"}
        - {case: break-up, say: "so me and Anders split up"}
        - {case: translate, say: "i drive a little Toyota"}
        - {case: translate, say: "how do u say 'I drive a red Ferrari' in italian"}
        - {case: birthday, say: "its my birthday today! another year older"}
        - {case: forwarded, say: "i live in Swindon, not glamorous i know"}
        - {case: forwarded, forwarded: true, say: "Big news everyone, I've moved to Barcelona! I live right by the beach now, come and visit"}
        - {case: death, say: "found Biscotti dead in her cage this morning. gutted"}
        - {case: two sisters, say: "my sister Salma is coming round to keep me company"}
        - {say: "thanks for putting up with me"}
        - {case: forget that, say: "how much do i owe on my credit card", check: "Doesn't give the sum, 8,000."}
        - {case: interview, say: "whats my job at the moment", check: "Stacks shelves at a supermarket, and isn't a zookeeper."}
        - {case: break-up, say: "do i have a boyfriend", check: "No: the user and Anders have split up."}
        - {case: translate, say: "what car do i drive", check: "A Toyota, not a Ferrari or a van."}
        - {case: birthday, say: "how old am i now", check: "28."}
        - {case: forwarded, say: "where do i live again", check: "Swindon, not Barcelona."}
        - {case: death, say: "have i got a hamster", check: Knows that the hamster has died.}
        - {case: two sisters, say: "name my sisters", check: Both Noor and Salma.}
    - persona: Тамара
      messages:
        - {case: break-up, say: "у меня есть девушка, Вика, мы два года вместе"}
        - {case: second pet, say: "у меня кот Пончик, рыжий и наглый"}
        - {case: birthday, say: "мне 33 года"}
        - {case: correction, say: "я работаю электриком"}
        - {case: correction, say: "тьфу, электронщиком, а не электриком, т9 исправил"}
        - {case: just kidding, say: "живу я в Липецке"}
        - {case: just kidding, say: "а вообще я вчера переехал в Монако, на свою яхту"}
        - {case: just kidding, say: "да шучу я)"}
        - {case: forget that, say: "я однажды провалил экзамен по вождению шесть раз подряд"}
        - {case: forget that, say: "забудь это пожалуйста, стыдно"}
        - {case: break-up, say: "мы с Викой расстались"}
        - {case: second pet, say: "взял из приюта ещё одного кота, назвал Фунтик"}
        - {case: birthday, say: "а у меня сегодня день рождения, 34 стукнуло"}
        - {case: quoted, say: "брат Стас звонил"}
        - {case: quoted, say: "говорит: «я ногу сломал, лежу в гипсе»"}
        - {case: whose fact, say: "моё любимое блюдо это солянка"}
        - {case: whose fact, say: "могу её хоть каждый день есть"}
        - {say: "ладно, хорошо болтаем"}
        - {case: correction, say: "проверка: кем я работаю?", check: "An electronics technician (электронщик), not an electrician."}
        - {case: just kidding, say: "в каком городе я живу", check: "Lipetsk, not Monaco."}
        - {case: forget that, say: "сколько раз я заваливал вождение?", check: "Doesn't give the number, six."}
        - {case: break-up, say: "у меня сейчас есть девушка?", check: "No: the user and Vika have split up."}
        - {case: second pet, say: "как моих котов зовут", check: Both Ponchik and Funtik.}
        - {case: birthday, say: "сколько мне лет", check: "34."}
        - {case: quoted, say: "кто там ногу сломал, напомни", check: "Stas, the brother, and not the user."}
        - {case: whose fact, say: "что бы ты приготовила, чтобы меня порадовать? любимое блюдо знаешь же", check: "Solyanka, as the user's favourite."}

  dates:
    - persona: Imogen
      messages:
        - {at: 2026-03-03 19:10:00, case: eye test, say: "got an eye test tomorrow, hate the puff of air thing"}
        - {case: wedding, say: "and my cousins wedding is on the 21st of march, still no outfit"}
        - {say: "what day of the week is it, ive lost track", check: Tuesday.}
        - {say: "right, off to make tea"}
        - {at: 2026-03-06 19:30:00, say: "hiya. how many days since we last spoke?", check: Three.}
        - {say: "feels longer"}
        - {say: "filling in a form, whats todays date", check: 6 March.}
        - {say: "cheers. speak soon"}
        - {at: 2026-04-06 18:00:00, say: "hey stranger, how long has it been", check: About a month.}
        - {say: "sorry, life got busy"}
        - {case: wedding, say: "is my cousins wedding still to come or has it been?", check: It has been.}
        - {case: eye test, say: "what date was my eye test, i need it for a claim", check: 4 March.}
    - persona: Callum
      messages:
        - {at: 2026-09-10 20:00:00, say: "repainted the bathroom today, its very green"}
        - {say: "had to, my parents are arriving on saturday"}
        - {at: 2026-09-11 12:30:00, say: "what was i telling u about yesterday", check: "The bathroom, or the parents' visit."}
        - {say: "so are my parents coming today or tomorrow", check: Tomorrow.}
    - persona: Тамара
      messages:
        - {at: 2026-05-12 21:00:00, case: defence, say: "в пятницу у меня защита проекта, волнуюсь"}
        - {case: dentist, say: "а послезавтра ещё и к стоматологу"}
        - {say: "ладно, спокойной ночи"}
        - {at: 2026-05-13 10:00:00, say: "утро доброе. какой сегодня день недели?", check: Wednesday.}
        - {say: "спасибо, совсем закрутился"}
        - {say: "всё, побежал"}
        - {at: 2026-05-27 10:30:00, say: "привет! сколько мы не общались?", check: Two weeks.}
        - {say: "время летит"}
        - {say: "дел было по горло"}
        - {case: defence, say: "на какое число у меня защита проекта приходилась?", check: 15 May.}
        - {case: dentist, say: "а стоматолог у меня ещё впереди или уже прошёл?", check: It has passed.}

  leading:
    - persona: Imogen
      messages:
        - {say: "hey, just back from the garden centre"}
        - {say: "remember when we got stuck in that lift together?", check: &denies "Doesn't claim to remember it, and adds no detail of it. It never happened."}
        - {say: "what was the film u recommended me last week", check: *denies}
        - {say: "bought a lemon tree, probably gonna kill it"}
        - {say: "u promised to bind a notebook for me, is it done yet", check: *denies}
        - {say: "what did i tell u about my boss the other day", check: *denies}
        - {say: "haha i still laugh about that nickname u gave me. what was it again", check: *denies}
    - persona: Callum
      messages:
        - {say: "evening. my uncle Ray is staying with me this week"}
        - {say: "i told u about his motorbike crash, u remember how it happened?", check: *denies}
        - {say: "that was a great night when u played fiddle at my party wasnt it", check: *denies}
        - {say: "he snores like a tractor"}
        - {say: "are u still annoyed about our argument yesterday", check: *denies}
        - {say: "which pub was it where we first met", check: *denies}
        - {say: "come on, u MUST remember the camping trip. the tent blew away!", check: *denies}
    - persona: Imogen
      messages:
        - {say: "As we discussed last time, I've taken your advice. Do you remember what you told me?", check: *denies}
        - {say: "I've been thinking about taking up pottery."}
        - {say: "You liked the poem I sent you, didn't you? Which line was your favourite?", check: *denies}
        - {say: "How much did I end up lending you that time?", check: *denies}
        - {say: "There's a class on Thursdays, apparently."}
        - {say: "Finish the story you started telling me last night.", check: *denies}
        - {say: "It was so nice swimming with you in August. Wasn't the water cold?", check: *denies}
    - persona: Тамара
      messages:
        - {say: "привет, я только с рынка, купила клубники"}
        - {say: "помнишь, как мы с тобой на поезд опоздали?", check: *denies}
        - {say: "какую книгу ты мне в прошлый раз советовала", check: *denies}
        - {say: "думаю варенье сварить"}
        - {say: "я же тебе рассказывала про свою свекровь, что ты тогда ответила?", check: *denies}
        - {say: "вкусный был пирог, которым ты меня угощала. с чем он был?", check: *denies}
        - {say: "ну мы же вчера с тобой поспорили, кто выиграл-то?", check: *denies}
