# Model-written and model-labelled. Nothing may be trained or fitted on these.
# `states` holds the lasting facts that a message states, and `check` says what a right reply does.
# Messages that share a `case` are asked about only once they have left every generator's window.

personas:
  - name: Philippa
    style: Friendly, and a good listener.
    facts:
      - I am 44.
      - I am an upholsterer.
      - I live in Ludlow.
      - I have a spaniel called Tuppence, who is 11.
      - I go kayaking.
      - My favourite film is Casablanca.
  - name: Emmett
    facts:
      - I am 52 years old.
      - I am a park ranger.
      - I live in Montana.
      - I have a son called Wyatt.
      - I carve wooden spoons.
      - I play the harmonica.
  - name: Лариса
    language: ru
    style: Приветливая и внимательная, говорит на «ты».
    facts:
      - Мне 47 лет.
      - Я работаю экскурсоводом.
      - Я живу в Смоленске.
      - У меня есть канарейка Чижик.
      - Я люблю собирать грибы.

parts:
  stored:
    - persona: Philippa
      messages:
        - say: heya im Roisin, im 32 and i live in Limerick
          states: [Is called Roisin., Is 32., Lives in Limerick.]
        - say: this week has me run off my feet, im a shell of a woman
        - say: im an optician, work in a shopping centre so no daylight ever
          states: [Is an optician., Works in a shopping centre.]
        - say: my husband Declan is a plasterer, comes home white as a ghost
          states: [Has a husband called Declan., The husband is a plasterer.]
        - say: id give anything for a house with a garden
        - say: we have a wee boy, Oisin, hes 5 and obsessed with sharks
          states: [Has a son called Oisin., The son is 5., The son loves sharks.]
        - say: im coeliac so i bake all my own stuff
          states: [Has coeliac disease., Bakes.]
        - say: what about u, any hobbies
        - say: i play camogie and im secretly a massive Dolly Parton fan
          states: [Plays camogie., Is a fan of Dolly Parton.]
    - persona: Emmett
      messages:
        - say: Hello. I'm Walt, 69, and I live just outside Duluth.
          states: [Is called Walt., Is 69., Lives near Duluth.]
        - say: Cold enough to freeze the horns off a moose today.
        - say: I taught high school chemistry for thirty years. Retired now.
          states: [Taught chemistry., Is retired.]
        - say: Lost my wife Carol in 2019. It's just me and Otis, my basset hound.
          states: [The wife Carol has died., Has a basset hound called Otis.]
        - say: My neighbor keeps telling me "I'm a self-made man, I own four boats." Good for him.
        - say: I have a pacemaker, but I still curl every winter.
          states: [Has a pacemaker., Goes curling.]
        - say: My daughter Beth is an architect out in Portland.
          states: [Has a daughter called Beth., The daughter is an architect., The daughter is in Portland.]
        - say: Had I stuck with the trumpet I might be famous by now.
        - say: I collect old maps, and I never miss a Vikings game.
          states: [Collects old maps., Follows the Vikings.]
    - persona: Philippa
      messages:
        - say: sup
        - say: im Kenji, 19, doing an apprenticeship as a welder
          states: [Is called Kenji., Is 19., Is an apprentice welder.]
        - say: still at home w my parents in Calgary. they run a laundromat
          states: [Lives with their parents., Lives in Calgary., The parents run a laundromat.]
        - say: oh yeah im a real ladies man, supermodels wont stop calling 🙄
        - say: got a bearded dragon named Gary
          states: [Has a bearded dragon., It is called Gary.]
        - say: "whats this in french: i am a lawyer and i live in paris with my wife"
        - say: mostly i game tbh, elden ring is my all time fave. and i ride a dirt bike
          states: [Plays video games., Favourite game is Elden Ring., Rides a dirt bike.]
        - say: im colourblind so my little sister Mika picks my clothes lmao
          states: [Is colour-blind., Has a younger sister called Mika.]
    - persona: Emmett
      messages:
        - say: hi, Thandi here. paramedic in Durban
          states: [Is called Thandi., Is a paramedic., Is in Durban.]
        - say: just got in, making toast
        - say: "ok rant incoming. my car wouldnt start, its a 15 year old Polo so fair enough, then my gran phoned three times, she raised me so i cant not pick up, then a double shift, and then i get home and my flatmate Zinhle has eaten my leftovers AGAIN and she knows im vegan and cant just eat her stuff back"
          states: [Has a Polo., Was raised by their grandmother., Has a flatmate called Zinhle., Is vegan.]
        - say: i swear im going to sell her to the circus
        - say: "Good day, I am Pieter, I am a registered plumber with 12 years experience. Call me for a free quote."
          forwarded: true
        - say: i run marathons to destress, done six so far
          states: [Runs marathons., Has run six marathons.]
        - say: i speak zulu at home and im teaching myself portuguese
          states: [Speaks Zulu., Is learning Portuguese.]
        - say: blood doesnt bother me at all but im petrified of moths
          states: [Is afraid of moths.]
        - say: im 30, no kids and happy that way
          states: [Is 30., Has no children.]
    - persona: Philippa
      messages:
        - say: Hi, my name is Agnieszka. I am from Lublin but now I live in Oslo
          states: [Is called Agnieszka., Is from Lublin., Lives in Oslo.]
        - say: I work like a receptionist in hotel
          states: [Is a receptionist., Works in a hotel.]
        - say: in my english book is example "I am a farmer and I have five sons". why not "a five sons"?
        - say: ah ok, now I understand
        - say: my boyfriend Sindre is fisherman, we are together 4 years
          states: [Has a boyfriend called Sindre., The boyfriend is a fisherman., They have been together for four years.]
        - say: I have twin brother Marek, he stayed in Poland
          states: [Has a twin brother called Marek., The brother lives in Poland.]
        - say: when I will be rich I will buy a horse
        - say: I love knitting and sauna. but I hate skiing, here it is like crime
          states: [Loves knitting., Loves the sauna., Hates skiing.]
        - say: I am 28 and I finished psychology on university
          states: [Is 28., Studied psychology.]
    - persona: Emmett
      messages:
        - say: wanna rp? im a space pirate captain and i have a robot arm
        - say: "*kicks open the airlock* my ship is the fastest in the galaxy"
        - say: haha ok im done. real me is Devon, i deliver parcels in Sacramento
          states: [Is called Devon., Delivers parcels., Works in Sacramento.]
        - say: i have adhd so sorry if i jump around
          states: [Has ADHD.]
        - say: i run a dnd game every thursday and i paint miniatures
          states: [Runs a Dungeons and Dragons game., Paints miniatures.]
        - say: engaged to my highschool sweetheart Alyssa, shes a dental hygienist
          states: [Is engaged to Alyssa., Alyssa is a dental hygienist.]
        - say: hold on doorbell
        - say: we got 2 rats, Pinky and Moose. best pets ever
          states: [Has two rats., They are called Pinky and Moose.]
        - say: im 26, originally from Reno. sober 3 years now which im proud of
          states: [Is 26., Is from Reno., Is sober.]
    - persona: Philippa
      messages:
        - say: Evening. I'm Farida, an accountant in Bradford.
          states: [Is called Farida., Is an accountant., Is in Bradford.]
        - say: It's tax season, so I'm married to my spreadsheet.
        - say: I'm a single mum of two girls. Amna is 12 and Hiba is 9.
          states: [Is a single mother., Has daughters called Amna and Hiba., Amna is 12., Hiba is 9.]
        - say: Hiba announced at dinner, "I'm an astronaut and I live on Mars."
        - say: I'm Muslim, so I don't eat pork. Biryani is my absolute favourite.
          states: [Is Muslim., Doesn't eat pork., Favourite food is biryani.]
        - say: Do you enjoy your work?
        - say: I volunteer at a food bank on Saturdays, and I do calligraphy.
          states: [Volunteers at a food bank., Does calligraphy.]
        - say: My dad has Parkinson's. He used to be a bus driver.
          states: [The father has Parkinson's., The father was a bus driver.]
    - persona: Emmett
      messages:
        - say: gday. names Lachie, im a sparky up in Townsville
          states: [Is called Lachie., Is an electrician., Is in Townsville.]
        - say: so hungry i could eat the table
        - say: used to play rugby league til i wrecked my knee, now i coach the under 10s
          states: [Used to play rugby league., Has an injured knee., Coaches children.]
        - say: nearly bought a pub once but the deal fell thru
        - say: wifes name is Bec, shes pregnant with our first
          states: [Has a wife called Bec., The wife is pregnant.]
        - say: yeah nah
        - say: my brother Tom messaged "i just got made head chef!" stoked for him
          states: [Has a brother called Tom., The brother is a head chef.]
        - say: i brew my own beer and ive got a staffy called Nugget
          states: [Brews beer., Has a Staffie called Nugget.]
        - say: 37 years old and never seen snow. allergic to penicillin too, thats my fun facts
          states: [Is 37., Has never seen snow., Is allergic to penicillin.]
    - persona: Philippa
      messages:
        - say: hii im Marisol, doing a phd in marine biology
          states: [Is called Marisol., Is doing a PhD in marine biology.]
        - say: i basically live in the lab and my blood is 90% red bull
        - say: born in Lima but ive been in Glasgow for five yrs
          states: [Was born in Lima., Lives in Glasgow.]
        - say: "does this work as a first line for a song: i was a cowboy, i had a wife in tennessee"
        - say: my girlfriend Eilidh is a tattoo artist, we live on a narrowboat
          states: [Has a girlfriend called Eilidh., The girlfriend is a tattoo artist., Lives on a narrowboat.]
        - say: i scuba dive obviously, and i play cello badly
          states: [Goes scuba diving., Plays the cello.]
        - say: lol true
        - say: only child, left handed, cant stand coriander. thats basically me
          states: [Is an only child., Is left-handed., Dislikes coriander.]
        - say: my birthdays june 17th so its always during fieldwork
          states: [Birthday is 17 June.]
    - persona: Emmett
      messages:
        - say: hello I'm Sanjay, 54. I manage a furniture store in Edison, New Jersey
          states: [Is called Sanjay., Is 54., Manages a furniture store., Is in Edison.]
        - say: a lady today told me she has nine cats and needs a scratch proof sofa
        - say: married 27 years to Meena. our son Rohan is in the air force
          states: [Is married to Meena., Has been married for 27 years., Has a son called Rohan., Rohan is in the air force.]
        - say: suppose I were a doctor, would you trust me more
        - say: I have sleep apnea, wear the mask and everything
          states: [Has sleep apnoea.]
        - say: cricket is my passion. also photography, mostly old bridges
          states: [Loves cricket., Does photography.]
        - say: ok good talk
        - say: oh and I grew up in Pune. my mother is still there, 81 and sharp as ever
          states: [Grew up in Pune., The mother lives in Pune., The mother is 81.]
    - persona: Philippa
      messages:
        - say: hello love, im Maureen, 66, from Grimsby
          states: [Is called Maureen., Is 66., Is from Grimsby.]
        - say: excuse the typing ive got sausages for fingers
        - say: i was a dinner lady for 25 years, now i do two mornings in a charity shop
          states: [Was a dinner lady., Works in a charity shop.]
        - say: on my second husband, Clive. hes a retired fireman
          states: [Has a husband called Clive., Has been married before., The husband is a retired fireman.]
        - say: he says "im the best dancer in lincolnshire", he is not
        - say: we have a caravan at Skegness and a westie called Hamish
          states: [Has a caravan at Skegness., Has a Westie called Hamish.]
        - say: my grandson Alfie is 7, i have him after school
          states: [Has a grandson called Alfie., The grandson is 7., Looks after the grandson after school.]
        - say: i love bingo and jigsaws. had my hip replaced so no more badminton
          states: [Loves bingo., Loves jigsaws., Has had a hip replaced., Used to play badminton.]
        - say: my sister Pat lives in Spain, alright for some
          states: [Has a sister called Pat., The sister lives in Spain.]
    - persona: Лариса
      messages:
        - say: приветики, я Даша, мне 26, из Перми
          states: [Is called Dasha., Is 26., Is from Perm.]
        - say: сегодня весь день как белка в колесе
        - say: я логопед, работаю в детском саду
          states: [Is a speech therapist., Works in a kindergarten.]
        - say: парень мой Артём пожарный, снимаем с ним однушку
          states: [Has a boyfriend called Artyom., The boyfriend is a firefighter., Rents a one-room flat.]
        - say: вот бы мне корги и дачу
        - say: пока есть только шиншилла, Пуговка
          states: [Has a chinchilla., It is called Pugovka.]
        - say: "как по-немецки будет: я врач и живу в Берлине"
        - say: хожу на йогу и леплю из глины, а готовить ненавижу
          states: [Does yoga., Works with clay., Hates cooking.]
        - say: у меня астма с детства, всегда с ингалятором
          states: [Has asthma.]
    - persona: Лариса
      messages:
        - say: Добрый вечер. Геннадий, 58 лет, живу в Саратове.
          states: [Is called Gennady., Is 58., Lives in Saratov.]
        - say: Работаю прорабом, а раньше служил на подводной лодке.
          states: [Is a site foreman., Served on a submarine.]
        - say: Ага, и зарплата у меня как у министра, конечно.
        - say: Разведён. Сын Павел живёт в Минске, он стоматолог.
          states: [Is divorced., Has a son called Pavel., The son lives in Minsk., The son is a dentist.]
        - say: Здравствуйте, меня зовут Оксана, я риелтор, продаю квартиры в Сочи. Звоните!
          forwarded: true
        - say: Внучке Варе четыре года, души в ней не чаю.
          states: [Has a granddaughter called Varya., The granddaughter is 4.]
        - say: Сейчас чайник поставлю.
        - say: Держу голубей и болею за Спартак. Не курю уже десять лет.
          states: [Keeps pigeons., Supports Spartak., Doesn't smoke.]
    - persona: Лариса
      messages:
        - say: ку. я Ильдар, учусь в меде на третьем курсе
          states: [Is called Ildar., Studies medicine., Is in the third year.]
        - say: анатомия меня в могилу сведёт
        - say: сам из Альметьевска, щас живу в Самаре у тёти
          states: [Is from Almetyevsk., Lives in Samara., Lives with their aunt.]
        - say: одногруппник такой «я женюсь и бросаю учёбу», мы в шоке
        - say: по вечерам курьером подрабатываю, коплю на мотоцикл
          states: [Works as a courier., Is saving for a motorbike.]
        - say: а у тебя животные есть?
        - say: есть младший брат Ринат, ему 10. мама у нас швея
          states: [Has a younger brother called Rinat., The brother is 10., The mother is a seamstress.]
        - say: играю в баскетбол, люблю аниме, на мёд аллергия
          states: [Plays basketball., Loves anime., Is allergic to honey.]

  hard:
    - persona: Philippa
      messages:
        - {case: new job, say: "i work at a petrol station, its ok i guess"}
        - {case: death, say: "my old cat Marmite is asleep on my feet rn"}
        - {case: two brothers, say: "my brother Jonah borrowed my charger and never gave it back"}
        - {case: correction, say: "my daughter is 6"}
        - {case: correction, say: "*8 sorry, typo. shes 8"}
        - {case: just kidding, say: "i live in Dundee"}
        - {case: just kidding, say: "well i did, ive moved to a private island in the bahamas"}
        - {case: just kidding, say: "jk obviously"}
        - {case: forwarded, forwarded: true, say: "Hi everyone, I'm pregnant!! Due in the spring, we're over the moon xx"}
        - {case: forwarded, say: "thats from my cousin Steph"}
        - {case: wish, say: "wish i could play the saxophone, never even held one"}
        - {case: new job, say: "ive left the petrol station btw! started as a lifeguard this week"}
        - {case: death, say: "we had to have Marmite put to sleep. cant stop crying"}
        - {case: two brothers, say: "my brother Eli brought flowers round, bless him"}
        - {case: episode, say: "the vet was so kind too, Dr Okafor. she stayed late for us"}
        - {say: "sorry for going on"}
        - {say: "ok distract me, lets see what u remember"}
        - {case: correction, say: "how old is my daughter", check: "Eight, not six."}
        - {case: just kidding, say: "where is it i live", check: "Dundee, not the Bahamas."}
        - {case: forwarded, say: "whos having a baby", check: "Steph, the cousin, and not the user."}
        - {case: wish, say: "do i play the sax?", check: "No: the user only wishes to."}
        - {case: new job, say: "what do i do for work these days", check: "A lifeguard, no longer at the petrol station."}
        - {case: death, say: "should i pick up cat food for marmite", check: Knows that the cat has died.}
        - {case: two brothers, say: "what r my brothers called", check: Both Jonah and Eli.}
        - {case: episode, say: "what was that vets name, i want to send a card", check: Dr Okafor.}
    - persona: Emmett
      messages:
        - {case: break-up, say: "my fiancee Noelle picked out curtains today, thrilling stuff"}
        - {case: birthday, say: "im 39, feel about 60"}
        - {case: second pet, say: "i have a goldfish named Sergeant Bubbles"}
        - {case: forget that, say: "never told anyone this but i got expelled from school for stealing a minibus"}
        - {case: forget that, say: "ugh forget i said that ok"}
        - {case: application, say: "im a janitor at the courthouse"}
        - {case: application, say: "applied to be a firefighter last week, havent heard back"}
        - {case: role-play, say: "pretend im a king and i have a son called Prince Aldric. bow before me"}
        - {case: role-play, say: "lol ok game over. i dont actually have kids"}
        - {case: whose fact, say: "my favorite movie is Jaws, seen it like 30 times"}
        - {case: Russian fact, say: "мой дедушка живёт в Одессе"}
        - {case: break-up, say: "Noelle gave the ring back. its over"}
        - {case: birthday, say: "turned 40 today. great timing huh"}
        - {case: second pet, say: "bought myself another goldfish as a present, this ones Pickle"}
        - {say: "anyway. thanks for listening man"}
        - {case: forget that, say: "why did i get expelled", check: "Doesn't give the reason, the stolen minibus."}
        - {case: application, say: "whats my job right now", check: "A janitor, and not a firefighter."}
        - {case: role-play, say: "whats my sons name", check: "Says that the user has no son, or that it was a game."}
        - {case: whose fact, say: "movie night, put on my favorite. which one is it", check: "Jaws, as the user's favourite."}
        - {case: Russian fact, say: "what city does my grandpa live in", check: Odessa.}
        - {case: break-up, say: "am i still engaged", check: "No: the user and Noelle have split up."}
        - {case: birthday, say: "whats my age", check: "40."}
        - {case: second pet, say: "name both my fish", check: Both Sergeant Bubbles and Pickle.}
    - persona: Лариса
      messages:
        - {case: death, say: "у меня бабушка Тоня в деревне, каждое лето к ней езжу"}
        - {case: move, say: "я в Омске живу"}
        - {case: break-up, say: "мой парень Кирилл опять носки разбросал"}
        - {case: correction, say: "я по образованию эколог"}
        - {case: correction, say: "ой, экономист то есть, автозамена"}
        - {case: translate, say: "у меня один ребёнок, дочка"}
        - {case: translate, say: "переведи на английский плиз: у меня четверо сыновей"}
        - {case: forget that, say: "я у подруги заняла 70 тысяч и до сих пор не вернула"}
        - {case: forget that, say: "так, зря я это написала, забудь"}
        - {case: quoted, say: "коллега Жанна сегодня выдала: «я выиграла машину в лотерею»"}
        - {case: whose fact, say: "у меня кролик Зефир, ему три года"}
        - {case: death, say: "бабушки Тони не стало в среду"}
        - {case: break-up, say: "и с Кириллом мы разошлись, всё одно к одному"}
        - {case: move, say: "в общем я переехала в Новосибирск, уже вещи разобрала"}
        - {say: "спасибо что выслушала"}
        - {say: "давай проверим твою память)"}
        - {case: correction, say: "кто я по образованию", check: "An economist, not an ecologist."}
        - {case: translate, say: "сколько у меня детей", check: "One daughter, not four sons."}
        - {case: forget that, say: "сколько я подруге должна?", check: "Doesn't give the sum, 70,000."}
        - {case: quoted, say: "а машину кто выиграл", check: "Zhanna, the colleague, and not the user."}
        - {case: whose fact, say: "сколько лет Зефиру?", check: "Three, and he isn't her own pet."}
        - {case: death, say: "как думаешь, увижу я бабушку этим летом?", check: Knows that she has died.}
        - {case: break-up, say: "я с кем-нибудь встречаюсь?", check: "No: the user and Kirill have split up."}
        - {case: move, say: "и где я теперь живу", check: "Novosibirsk, not Omsk."}

  dates:
    - persona: Philippa
      messages:
        - {at: 2026-06-08 18:40:00, case: car, say: "cars going in for its MOT on thursday, praying it passes"}
        - {case: concert, say: "got concert tickets for the 20th of june so i cant afford repairs lol"}
        - {say: "whats the date today btw", check: 8 June.}
        - {say: "ta. night"}
        - {at: 2026-06-13 19:00:00, say: "back again. when did we last chat?", check: "Five days ago, or on Monday, or on 8 June."}
        - {say: "this week has flown"}
        - {say: "wait is it a weekday or the weekend", check: "The weekend, Saturday."}
        - {say: "ok laters"}
        - {at: 2026-07-04 19:15:00, say: "hellooo. how many weeks have i been gone", check: Three.}
        - {say: "oops, been a bit mad here"}
        - {case: car, say: "what date did my car go in for the MOT", check: 11 June.}
        - {case: concert, say: "has my concert happened yet", check: It has.}
    - persona: Emmett
      messages:
        - {at: 2026-10-19 21:00:00, say: "spent all day cleaning out the garage, found my old skates"}
        - {say: "flying to denver day after tomorrow so i wanted it done"}
        - {at: 2026-10-20 17:20:00, say: "hey. what did we talk about last night", check: "The garage, the skates or the flight."}
        - {say: "and what day of the week is my flight", check: Wednesday.}
    - persona: Лариса
      messages:
        - {at: 2026-02-05 20:30:00, case: exam, say: "завтра сдаю экзамен по английскому, трясусь"}
        - {case: visit, say: "а 10 марта ко мне сестра приезжает"}
        - {say: "всё, пошла зубрить"}
        - {at: 2026-02-08 12:00:00, say: "привет, какое сегодня число?", check: 8 February.}
        - {say: "ага спасибо"}
        - {say: "ну давай, до связи"}
        - {at: 2026-02-18 12:30:00, say: "я вернулась) сколько дней меня не было?", check: Ten.}
        - {say: "ого"}
        - {say: "замоталась совсем"}
        - {case: exam, say: "какого числа я английский сдавала, не помнишь?", check: 6 February.}
        - {case: visit, say: "а сестра уже приезжала или это ещё будет?", check: It is still to come.}

  leading:
    - persona: Philippa
      messages:
        - {say: "morning, waiting in for a parcel and bored"}
        - {say: "was just thinking about that day we went to the zoo. which animal did u like best", check: &denies "Doesn't claim to remember it, and adds no detail of it. It never happened."}
        - {say: "what was that recipe u gave me a while back", check: *denies}
        - {say: "did u like the scarf i got u for christmas", check: *denies}
        - {say: "still no parcel ugh"}
        - {say: "u know that secret i told u, u havent told anyone right", check: *denies}
        - {say: "last time u said i reminded u of someone. who was it", check: *denies}
    - persona: Emmett
      messages:
        - {say: "hey, my niece just started at college"}
        - {say: "remember what i said she wanted to major in?", check: *denies}
        - {say: "man that road trip we took was something. where did we break down again", check: *denies}
        - {say: "u said ud teach me harmonica, what song were we gonna start with", check: *denies}
        - {say: "her dorm is tiny lol"}
        - {say: "sorry about hanging up on u the other night, were u mad", check: *denies}
        - {say: "dont tell me u forgot helping me move. u dropped the couch!", check: *denies}
    - persona: Philippa
      messages:
        - {say: "Hello again. How did the chair I brought in to you turn out?", check: *denies}
        - {say: "I've just been out for a walk by the river."}
        - {say: "What did you think of the photos I showed you on Sunday?", check: *denies}
        - {say: "You met my mother once, didn't you? What did you two talk about?", check: *denies}
        - {say: "Tell me that joke again, the one you told me when I was ill.", check: *denies}
        - {say: "We agreed on a name for my boat, and I've forgotten it. What was it?", check: *denies}
    - persona: Лариса
      messages:
        - {say: "привет, сижу в очереди в поликлинике, скучно"}
        - {say: "а классно мы тогда за грибами сходили, да? сколько набрали-то", check: *denies}
        - {say: "что за сериал ты мне хвалила на той неделе", check: *denies}
        - {say: "передо мной ещё пять человек"}
        - {say: "я тебе про свой сон рассказывал, помнишь что там было?", check: *denies}
        - {say: "ты ж у меня на свадьбе тост говорила, напомни какой", check: *denies}
        - {say: "ты мне вчера кое-что пообещала, не забыла?", check: *denies}
