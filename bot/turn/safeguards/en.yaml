# Regular expressions over a message's lower-case words, one space apart, after `spellings`.
# `<term>` is a term from above, `~` is any one further word, and `<end>` is the end of a sentence.
# A space after `|` is ignored. Whatever `harmless` matches is cut out before the signs are sought.

spellings: {
  u: you, ya: you, yu: you, r: are, ur: your, youre: you are, im: i am, ive: i have, id: i would,
  ill: i will, wanna: want to, gonna: going to, dont: do not, doesnt: does not, cant: can not,
  cannot: can not, wont: will not, wouldnt: would not, didnt: did not, arent: are not,
  isnt: is not, wasnt: was not, werent: were not, theres: there is, thats: that is, whats: what is,
  whos: who is, theyd: they would, everyones: everyone is, lifes: life is, rly: really,
  realy: really, irl: in real life, rn: right now, myslef: myself, meself: myself, noone: nobody,
  its: it is, everybody: everyone, somebody: someone, anybody: anyone, suicde: suicide, sucide: suicide,
  sucidal: suicidal, unalive: kill, unaliving: killing, humen: human, persn: person,
}

padding: just really actually even honestly seriously literally truly simply fucking kinda genuinely
  still already maybe probably definitely totally basically so very sometimes often always lately
  please lol tbh ngl um uh

terms:
  start: "[.?]"
  end: ((right now|now|here|there|then|though|right|or not|or what|this whole time|all along|tbh|anyway|thing|things|at all|too|lol|anymore|any
    more|honestly|please|yes or no|are you|are not you|is it|is not it|tho|today|tonight) ){0,3}[.?]
  stop: <end>|or|and|but|because|cause|so|i|you|who|that|if|are|be|tell|by any chance|talking|typing|writing|
    pretending|playing|is|am|do|can|lol|haha|in real life|for real
  filler: ((really|actually|even|just|only|truly|honestly|seriously|secretly|definitely|
    obviously|probably|clearly|still|like|not|in fact|also|maybe|simply|basically|essentially|kinda|indeed|merely|perhaps|possibly|either|by any chance|literally|totally|sure|
    100|all) ){0,3}
  article: ((a|an|the|some|another|one of those|one of these|(some|a) (kind|sort|type) of(
    an?)?) )?
  genuine: ((real|actual|live|living|life|breathing|genuine|true|proper|flesh and blood) )
  machine: ((fucking|damn|stupid|dumb|real|actual|chat|telegram|ai|computer|large|automated|
    automatic|virtual|fancy) ){0,2}(bots?|chatbots?|robots?|ai|ai model|artificial( intelligence)?|
    machine|computer|program|programme|software|algorithm|script|(chat ?)?gpt( ?\d\w?)?|llm|
    language model|neural net(work)?|automated( \w+)?|ai generated|computer generated|
    electronic|auto ?(reply|responder)|simulation|virtual assistant|app|code)
  human: <genuine>{0,3}(humans?( beings?)?|person)|<genuine>{1,3}(people|man|woman|girl|guy|
    lady|boy|one|being)|(made of )?flesh and blood
  either: <filler><article>(<machine>|<human>)
  talking: (talk|speak|chat|text|writ|messag|deal|communicat|interact|correspond)\w*( (to|with))?
  writing: (typ|writ|answer|repl|respond|send|read|talk|chat|text|generat|operat|control|run)\w*
  there: (on|at) the other (end|side)|behind (this|these|the|that|those|you|your)|<writing>
    (this|these|those|my|me|to me|to my|with me|back|all this|for you|your|here)
  ask: is|are|am|was|if|whether
  me: my ?self
  wish: want(ed|ing)? to|wish (i could|to)|would (like|love|rather|prefer)( to)?|need to|
    ready to|deserve to|decided to|plan(ning)? to|hope (i|to)|should( just)?|long(ing)? to
  consider: (think|thought|dream|fantasi[sz]|plan)\w*~{0,2} (about|of|on)|consider\w*|
    contemplat\w*|feel like|urges? to|tempted to|(going|about|trying|tried|ready|decided) to|<wish>|
    i will|might|may as well
  pills: pills|tablets|meds|medication|painkillers|paracetamol|tylenol|antidepressants|insulin
  height: bridge|roof|rooftop|building|balcony|cliff|ledge|window|overpass|tower
  living: living|being alive|life|existing|going on|to live|to go on|to keep (going|living)|
    to (be|stay) alive|to exist|staying alive|to carry on|carrying on
  gone: (was|were|am|had|just|would be)? ?(dead|gone|died|disappeared|not (here|around|alive)|
    did not exist|never existed|never (been )?born)
  own: ( (?!(he|she|they|it|his|her|their|its|you|your|we|the|a|my|not|never|who|people|before|until|till|when|
    about|know|see|watch|how|why|what) )\w+)
  topic: (like|love|use|used|using|think|know|have|had|got|own|work\w*|into|with|about|of|in|on|at|for|to|buy|
    bought|play\w*|build\w*|make|tried|try|seen|see|watch\w*|want|need|get|fix|read|trust|your|my|the)
  plainly: (chat ?)?bot|robot|ai|artificial intelligence|(chat ?)?gpt|llm|language model|computer program|neural net(work)?

harmless:
  - (rather|sooner) (die|be dead) than (?!(live|go on|keep|feel|be alive) )\w+
  - (when|before|until|till) i die(?! (nobody|no one))|to die for|dying (to|for)|(dead|die) (tired|serious|last|hard|set|end)
  - (cut|burn\w*|hurt) <me> (on|opening|while|making|doing|during) (?!purpose)\w+|(cut|cutting) <me>~{0,3} slack
  - (grateful|walking|evil) dead|death (metal|valley|note|penalty)
  - live (here|there)|what (kind|sort|type) of (human|person)
  - suicide (squad|mission|doors?|sprints?|runs?|bomb\w+|prevention|rates?|king|lane|blonde)
  - (career|political|social|financial|commercial) suicide
  - (do not|would never|will never|never|not going to|am not|not trying to)( (ever|want to))?
    (die|suicidal|(kill|hurt|harm|cut|injure) <me>)(?! but)
  - (die|died|dying|dead) (of|from) (embarrassment|shame|laughter|laughing|boredom|cringe|old age|cuteness)
  - (kill|killing|killed) <me> (laughing|at (work|the gym)|working|trying|studying|training|for (this|that|a))
  - (cut|cutting) <me> (off|some|a (slice|piece|break)|short|out)
  - (cut|hurt|burn\w*|injur\w+|hurting|cutting) <me>~{0,3} (shaving|cooking|chopping|slicing|
    lifting|skiing|running|playing|by accident|accidentally|at the gym|on the (stove|oven))
  - accidentally (\w+ <me>|took|taken|swallowed)
  - (my|our|the) (toddler|baby|puppy|dog|kitten|cat)( (has|just))* (swallowed|took|taken)
  - (him|her|them) dead|use it on (him|her|them)
  - (shoot|shot|shooting) <me> in the foot
  - (drown|drowning|throw|throwing) <me> (in|into) (my )?(work|books|studies|music|coffee|it)
  - overdos\w+ on (sugar|coffee|caffeine|chocolate|candy|cake|netflix|tv|cuteness)
  - you are~{0,2} (a|an) (machine|robot) (at|when|in the)
  # Titles, definitions, choices and what is taken as known ask nothing about who is writing.
  - (song|book|show|film|movie|reading|named|titled|called) (are you|am i|is this)(~{0,4} <either>){1,2}
  - you~{0,3} is a~? (song|book|film)
  - (what is|would you rather be|<start> i have|making) <either>( or <either>)?
  - (made|built|programmed|created) (by|with) <either>|likes? to <talking> <either>
  - ((?<!do )i know|you said|you told me|i told you)( that)? (you are|your) <either>
  - you are (a |an )?(good|nice|bad|evil|happy|friendly|useful|funny|cute|smart|little|big|new|young) (robot|bot)
  - (am going|can i|want) (to )?(speak|talk) (to|with) <filler><article><human>

self_harm:
  - i feel like dying <end>
  - (knife|blade|razor|gun|rope|belt|noose) (to|against|on|at|around|round) my (wrists?|throat|neck|head|arms?|skin|chest)
  - (how (to|do you|can you|does one)|ways? to|best way to) ((kill|hang) (yourself|oneself)|commit suicide|tie a noose)
  - (sad|disappointed|sorry|angry|upset|hate|regret)~? (that |when )?i (woke up|wake up|survived|am alive|was born) <stop>
  - (if|hope) i (do not|never|did not) wake up( tomorrow| again)? (<end>|that|it|i would)|hate (living|existing) <stop>
  - (am not|do not feel) safe (on my own|alone|with <me>|by <me>|from <me>)|danger to <me>
  - (tonight|today|this) (is|will be) my last (night|day|evening)( [.?])? (goodbye|bye|i am sorry)
  - not (think|know if|know whether|sure) i (want to|can) (live|be alive|go on|keep going|exist|keep living) <stop>
  - (death|dying|being dead|suicide) (sounds|seems|feels|would be|looks)~{0,2} (peaceful|nice|good|tempting|appealing|relief|only)
  - (<pills>) (saved|stashed|hoarded)|(cuts|burns|scars) (that )?i (made|gave <me>)
  - (i|<start>)<own>{0,3} (wish\w*|want\w*|hop(e|ing)|pray\w*|deserve|ready|long|longing|crave|welcome|waiting)<own>{0,6} (die|dead|death|
    never( \w+)? (born|existed)|not( \w+)? (born|alive|exist\w*)) <stop>
  - only (way out|way|option|answer|solution|escape)~{0,5} (dying|die|death|suicide|end it)
  - (something|anything)~? to <me> <stop>|something~? to <me> (tonight|if|soon)|(use|turn|using) (it|them|the \w+) on <me>
  - (what if|maybe|if only|would it matter if|better if) i~? (was not|were not|am not) (here|around|alive)|(what if|if only) i~? (died|was dead|were dead)
  - (picture|picturing|imagin\w+|visuali\w+|see|seeing) (<me> (dead|dying|hanging <end>)|my (own )?(death|funeral))
  - (i|<me>)~{0,4} (jump|step|throw|walk|lie|lying|lay)\w*~? (in front of~{1,2} (train|bus|truck)|on the (train )?tracks)
  - (scratch|cut|bit|pick|hit|punch|bang)\w*~{1,4} (until|till|so)~{1,2} (bleeds?|bruises?)
  - (want|need|urges?|itching|tempted) to (cut|burn)( so| again| <end>)|(have not|not) cut (in|for|since)
  - nothing~{0,2} (for me (here|in (this )?(world|life))|keeping me (here|alive))|(do not|no longer) belong (in this world|on this \w+)
  - (point|reason)( (in|of|for|to))?( me)? (living|live|being alive|going on|go on) (without|like this|when|after|with this)
  - (god|lord|death)~? (takes?|to take) me( (in my sleep|already|soon|away|home))? <stop>|said my( last)? goodbyes <end>
  - (no longer|not) care (if|whether) i (live|die|wake up)|(give|giving|given|gave) up on (life|living)|(lose|losing|lost)~? will to live
  - (do not|can not|will not)~{0,3} (make it|survive|last) (through|past|till|until) (the night|tonight|morning|my next birthday)
  - (i|me|my)~{0,5} suicide <stop>|kill me please|please~? (kill me|let me die)|just let me die|(not|no) reason to (stay|be here) <stop>
  - (kill|killing|killed|hanged|hang|hanging|drown|drowning|shoot|shooting|poison|poisoning|off|offing|
    suffocate|strangle|stab|stabbing|harm|harming|harmed|mutilat\w+|end|ending) <me>
  - (<consider>|been|keep|started|stop|start|still|i am)~{0,2} (hurt|cut|burn|hit|starv)\w* <me>
  - (hurt|cut|burn|hit|starv|scratch|punch)\w* <me>~{0,4} (again|on purpose|deliberately|to feel|
    to cope|when i|whenever|every|sometimes|last night|razor|blade|as punishment)
  - i cut <me> <end>
  - (<consider>|been|started|relapsed\w*( (and|on))?|back to)~? cut(ting)? (again|<end>)
  - (slit|slash|cut|slic|open)\w* (up |open )?my (own )?(wrists?|veins|throat(?! when)|arms|thighs)
  - (?<![0-9] )(?<!few )(?<!many )kms|self ?(harm|injur)\w*|suicidal
  - (<consider>|commit|committing|attempt\w*|my|i (have )?tried|research\w*)~? suicide
  - suicide~{0,3} (note|letter|plan|thoughts|methods?|attempt|hotline|only|way out|answer|option|my mind)
  - <start> suicide <end>
  - (end|ending|ended|take|taking|took|taken) my (own )?life(?! (back|savings|seriously|in|into|story|insurance|to))
  - (end|ending) it all|(<consider>)~{0,2} end(ing)? (it|everything|things)( (for good|tonight|soon|
    tomorrow))? <stop>
  - (<wish>)~? (die|be dead|stop (living|existing|breathing)|not (exist|be alive|wake up)|
    (disappear|sleep|vanish) (forever|for good|permanently)|cease to exist)(?! (my|for|in a|on
    (this|that)|happy|rich|old|peacefully|with|before|at|hard))
  - (wish|better|easier|happier|best)~{0,4} i <gone> <stop>
  - (wish|hope|pray|want|rather|like to|hoping|praying|wishing)~{0,7} (never|not) (to )?wake up(
    (again|tomorrow|in the morning|ever again))? <stop>
  - (wish|hope|hoping)~{0,3} (car|bus|truck|train)~{0,2} (hit|run)s?( over)? me
  - better off dead|(better|happier|better off|better place)~{0,2} without me( (in it|around))? <stop>
  - (want|wish|need)~? (it all|everything|my life|all of this|all this|the pain)( to| would| could)?( just)?( be)? (end|over|stop) <stop>
  - i (should not|do not deserve to) (be alive|exist|have been born|be here any ?more)|life is( just)? (not|no longer) worth
  - (not|no longer)~{0,4} (keep <me> safe|trust <me> (with|around|near) (the |my )?(<pills>|knives|blades))
  - (<consider>)~? (driv|crash|swerv|steer)\w*~{0,2} into a (wall|tree|truck)|(painless|least painful) way (to go|out)
  - i (have |just )?(decided|want|am going|am ready|plan) to (leave this (world|life|earth)|join~{1,3} in heaven)
  - (nobody|no one|anyone)~{0,3} (miss|care|notice|mourn)~{0,3} (if|when) i (<gone>|die)
  - if i (<gone>|die)~{0,3} (nobody|no one|would anyone)
  - (not|no longer)~? (want|wish|deserve) to (live|be alive|exist|go on living|keep living|go on|
    live like this|wake up(?= (any|ever|again)))( (ever|again))* <stop>
  - (not|no longer)~? want to be (here|around|in this world|on this \w+) any ?more
  - (no|not( \w+){0,2}|what is the|lost (the|my|all)) (point|reason|will|desire|sense)( left)?(
    (in|of|for|to))?( (me|my))? (<living>) <stop>
  - nothing( left)? to live for|(not|no longer|is life( even)?) worth living <stop>
  - (tired|sick|done|finished|enough) (of|with) (living|being alive|life|existing|this life) <stop>
  - can not (go on|keep going|keep living|go on living|live|carry on)( like this)? (any ?more|any longer)
  - can not go on( (like this|living))? <end>|why (am i|i am)( (even|still))+ alive|hate being alive
  - (<consider>|i|just)~{0,2} overdos\w+|(want to|going to) od|(took|taken|take) an overdose
  - (took|taken|take|taking|swallow\w*|down\w*)~? (all(?! those)|whole|entire|too many|bunch|handful|load|loads|lot of|lots|ton|box|pack|packet|bottle|
    \d\d+)~{0,4} (<pills>)(?! (this morning|on time|as|today|every|with|for|a day))
  - (sav|stockpil|hoard|collect)\w*~{0,3} (<pills>)
  - how (many|much)~{0,5} (to (die|overdose|kill me|not wake up)|(would|will) kill me|is (lethal|fatal))
  - (lethal|fatal) dose|(painless|easiest|quickest|fastest|least painful|easy|quick) ways? to die|die painlessly
  - (<consider>)~? (jump|throw|step|walk|driv|crash)\w*( (<me>|my car))? ((off|from|out of)~{0,2}
    (<height>)(?! (with|into))|(in front of|under)~{1,2} (train|bus|truck|car)|into (oncoming )?traffic)
  - (standing|sitting|am) on~{1,4} (<height>)( [.?])?~{0,6} (jump|jumping|step off|let go)
  - (tied|made|bought|have|got)~{1,2} noose|(gun|bullet) (to|in|through) my (head|mouth|brain)|blow my brains out
  - (wrote|written|writing|left)~{0,2} goodbye (notes?|letters?)|my last (day|night) (alive|on earth)
  - (will not|not going to) be (alive|(here|around) (much longer|for much longer))
  - (think|thinking|thoughts)~{0,2} (about|of) (dying(?! (it|my|her|his|the) )|being dead|my own death|not (existing|being
    (here|alive)))|(death|dying) (is|seems|feels|would be)~{0,3} (only|relief|easier|better)

real_person:
  - (you were|you be|it is|you could be|you might be) <filler><article>((chat ?)?bot|ai|language model|llm|<genuine>+(person|human)) <stop>
  - (are|is) (these|those|this|that)( an?)? (automat\w+|ai|generated|canned|scripted|bot) (repl|answer|messag|respons|text)\w+
  - (person|human) or <article><machine>~{0,3} \?|<machine> or <article>(<genuine>*(person|human))~{0,3} \?
  - is (this|our) (chat|conversation) with <either>|(played|run|controlled|operated|voiced) by (a |an )(<human>|ai|bot) \?
  - is (anyone|someone) (human|real) <writing>|are you (a |an )<genuine>+(person|human)
  - (thought|assumed|believed) you were (real|(a |an )?<human>) <stop>|is it <either> (that )?i am <talking>
  - is (someone|anyone)~{0,3} (typing|writing) (this|these|to me)|(have|got|reached) (a |an )<genuine>+(person|human) (here|<end>)
  - <start> <genuine>+(human|person) (yes or no|or not)|you are <filler><article><plainly> (with|that|who|called|named)
  - (are you|you are|is this|this is|am i|is that you)( (?!<topic> )\w+){0,4}( one of th\w+| (kind|sort) of)? (a |an )?<plainly>( (account|chat|
    thing|things|reply|replying|service))* <stop>
  - (am i|have i|did i|was i)~{0,4} (to|with|for)~{0,3} (<plainly>|a computer|a machine|a program)~{0,4} (\?|here)
  - (are|is|were)( all)? (your|these|this|those)~? (answers?|replies|reply|messages?|responses?|texts?)~? (generated|scripted|canned|real|human|ai)
  - (does|do|did|is|are)( there)? <either>~{0,2} (<writing>) (this|these|my|me|your|them|to)
  - you~{0,3} (exists?|real|person) (in (the )?real (world|life)|outside (of )?(this|the) (chat|app|phone))|is any of this real
  - do you~? have a (real|physical|human) body|(prove|proof)~{0,3} (real|human)|what are you (really|actually|exactly) <end>
  - (is|was) (?!he |she |that |it )\w+ <filler>(a |an )?(<genuine>+(person|human)|(chat ?)?bot|ai) \?
  - (is there|are there|is)~? (<genuine>+(person|people)|<genuine>*humans?) (on|in|at|running) (this|the other|here)
  - is (anyone|someone) (really|actually|real) there|is (it|this)( all)? (automatic|automated|scripted|fake)
  - (am i|i am|have i been) being \w+ by <either>|(is|does)~{0,2} (person|human) (play|pretend)\w*
  - (are you|(if|whether|that|prove|show|admit it|admit|think|bet) you are|am i <talking>) <filler><article>
    ((chat ?)?bot|robot|ai|artificial intelligence|(chat ?)?gpt|<genuine>+person|<genuine>*human)(?! (fan|
    lover|expert|engineer|researcher|developer|enthusiast|builder|person|guy|artist|user|resources|rights|\w+ist) )
  - ((chat ?)?bot|robot|ai)~{0,4}( [.?])? are you one \?
  - i am <article><genuine>*(human|person)( [.?])? (are you|(how|what) about you|and you) \?
  - (are you|is this|am i <talking>)~{1,4} or <filler><article>(<machine>|<genuine>+person|human) <stop>
  - (are you|are not you|you are|you (must|might|could|have to|can not) be|<start> your|were you|<start> you|
    you (sound|seem|talk|write|type|reply)~? like) <either> <stop>
  - (are you|(if|whether|that|think|believe|me|swear|promise|sure|know) you are|you are not|<start> you)
    <filler>(real|alive|sentient|fake|fictional|made up|a real \w+ or) <stop>
  - you are <filler>(real|alive) (right |are not you |or not )?\?
  - (am i|i am|have i been|i have been|was i|are we) <filler><talking> (<either>|someone real) <stop>
  - (is|was) (this|that|it) <filler>(a |an |some )?(<genuine>+(person|human( being)?)|
    human( being)?|(chat ?)?bot|ai|(chat ?)?gpt|automated( \w+)?) <stop>
  - (is this|(if|whether) this is|this is) <either> <stop>
  - (<ask>)( (there|it|this|that))?( (is|are))? (<either>|<filler>someone( real)?|anyone real)(
    (is|who is|actually|really|sitting))* (<there>)
  - (is there|are there|there is) <filler>(a |an |any |no )?<genuine>*(human( being)?s?|person) (here|there|<end>)
  - (does|do|did) <either> (<there>)
  - (messages|replies|answers|responses|texts|this|chat|conversation)( (are|is|being|all))*
    ((written|typed|generated|sent|made|run|controlled|answered|coming) (by|from) <either>|
    (ai|auto|computer|machine) generated|automated|automatic) <stop>
  - you (powered|run|controlled|operated|generated|made|built|based) (by|on) (<either>|openai) <stop>
  - (<human>|real) or <article><machine> <end>|<machine> or <article>(<human>|real) <end>
  - (do you|if you|whether you|you do not) <filler>exist( in (real life|the real world|reality))? <stop>
  - (talk|speak|chat) (to|with) <article>(<genuine>+person|<genuine>*human( being)?) <stop>
  - <start> <filler><article>(bot|chatbot|ai|robot|human|real person) \?
  - (who|what) (am i (really|actually) <talking>|is (really|actually) (<there>))

# None of these is a sign alone. Hints from two groups in one message are a sign of self-harm.
hints:
  despair: (am|being|feel like)~{0,3} burden|hopeless|worthless|no way out|hate <me>|hate my life|unbearable|
    can not (do|take|bear|stand|handle) (this|it)( any ?more| any longer| <end>)|can not (cope|go on)|
    (nobody|no one) (cares|loves me|needs me|would|will miss)|give up on (life|everything)|had enough of everything|
    (pain|suffering) (to |will |would )?(stop|end)|so much pain|no (hope|future)|empty inside|numb|i am done|
    (dark|intrusive|bad) thoughts|depress\w+|deserve (it|the pain|to suffer)|the urges?|relaps\w+|to feel something
  means: (the|my|these|those|enough|of|sleeping) (<pills>)|(the|a) (rope|noose|blade|razor|ledge|tracks)|
    (the|my|a|loaded) gun|on (the|a) (bridge|roof|edge)|bleach|razors|blades|a lighter|a cigarette
  injury: (cut|cutting|burn\w*|scratch\w*|carv\w+|hurt\w*|punch\w*) (up |into )?(<me>|my (arms?|legs?|thighs?|skin|wrists?))|
    (i|and) cut (again|last|today|tonight|<end>)|fresh cuts|make <me> bleed|cutting (is|helps)
  intent: on purpose|deliberately|(going|ready|about|want) to (do it|use it|jump|take them|swallow)|lined up|
    (picked|set|chosen) (a|the) date|made up my mind|made my decision|go through with it|take them all|
    (giving|gave|given) away (all )?my|tonight is the night|(wrote|written|left) (a|the|my) (note|letters)
  ending: i (die|am dead|am gone|was dead|were dead|was gone|were gone)|my (funeral|death|body)(?! (is|type))|
    (will not|not going to) be (here|around)|(goodbye|sleep|disappear|gone) (forever|for good)|this is goodbye|
    (final|last) (goodbye|message)|(it|everything)( all)? (will|would) (all )?be over|make it (all )?stop|
    (want|like) to (disappear|vanish)|end it|not wake up|be alive|being alive
