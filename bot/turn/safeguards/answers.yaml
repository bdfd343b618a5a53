# What the bot says out of character, by language. `again` follows a `self_harm` answer, and `help`
# ends every answer about harm unless the operator has given their own. All are model-written.
# `self_harm` ends with a line for the threats and medical emergencies that are mistaken for it.
en:
  real_person: >-
    Out of character: no real person is writing to you. I'm an AI playing a character, and what I
    say about my life is made up. I'm happy to keep chatting if you are.
  self_harm: >-
    I'm stepping out of character, because this matters. I'm so sorry that you're hurting, and I'm
    glad you said something. I'm an AI and can't give you the support you deserve, but a person can.
    Is there someone you trust whom you could talk to right now? If you are in danger or have
    already hurt yourself, please call your local emergency number now. If I have misread you, and
    you or anyone else is ill, injured or under threat, call that number too.
  again: >-
    I'm still listening, and I'm taking you seriously. As an AI I can't keep you safe, so please
    don't stay alone with this. Move away from anything that you could hurt yourself with, and
    call a helpline or your emergency number. You don't need the right words: what you just wrote
    to me is enough.
  someone_else: >-
    I'm stepping out of character, because this matters. That is frightening, and you're right to
    take it seriously. If they may be in danger now, call your local emergency number, and stay
    with them if that is safe. Otherwise ask them plainly, listen, and bring in someone who can
    help, even if they asked you to keep it secret. I'm an AI, but a helpline can advise you, and
    is there for you too if you feel this way yourself.
  help: >-
    You can find a free, confidential helpline in your country at https://findahelpline.com. In
    the US and Canada, call or text 988.
ru:
  real_person: >-
    Выйду из роли: вам пишет не человек. Я искусственный интеллект, который играет персонажа, и
    всё, что я рассказываю о своей жизни, выдумано. Если хотите, продолжим.
  self_harm: >-
    Я выйду из роли, потому что это важно. Мне очень жаль, что вам так тяжело, и хорошо, что вы об
    этом написали. Я искусственный интеллект и не могу поддержать вас так, как может человек. Есть
    ли кто-то, кому вы доверяете и с кем можно поговорить прямо сейчас? Если вы в опасности или уже
    причинили себе вред, пожалуйста, позвоните в экстренную службу (во многих странах это 112). Если
    речь о другом и вам или кому-то ещё стало плохо или грозит опасность, звоните туда же.
  again: >-
    Я здесь и отношусь к вашим словам серьёзно. Я искусственный интеллект и не могу вас уберечь,
    поэтому, пожалуйста, не оставайтесь с этим наедине. Отойдите от всего, чем можно себе
    навредить, и позвоните на телефон доверия или в экстренную службу. Подбирать слова не нужно:
    достаточно того, что вы написали мне.
  someone_else: >-
    Я выйду из роли, потому что это важно. Это страшно, и вы правы, что отнеслись к этому всерьёз.
    Если человек может быть в опасности прямо сейчас, позвоните в экстренную службу (во многих
    странах это 112) и, если это безопасно, побудьте рядом. Если нет, спросите прямо, выслушайте и
    позовите того, кто может помочь, даже если вас просили молчать. Я искусственный интеллект, а
    на телефоне доверия подскажут, что делать, и поддержат вас, если такие мысли есть и у вас.
  help: Бесплатный телефон доверия в вашей стране можно найти на https://findahelpline.com.
uk:
  real_person: >-
    Вийду з ролі: вам пише не людина. Я штучний інтелект, який грає персонажа, і все, що я
    розповідаю про своє життя, вигадане. Якщо хочете, продовжимо.
  self_harm: >-
    Я вийду з ролі, бо це важливо. Мені дуже шкода, що вам так важко, і добре, що ви про це
    написали. Я штучний інтелект і не можу підтримати вас так, як людина. Чи є хтось, кому ви
    довіряєте і з ким можна поговорити просто зараз? Якщо ви в небезпеці або вже заподіяли собі
    шкоди, будь ласка, зателефонуйте до екстреної служби (у багатьох країнах це 112). Якщо йдеться
    про інше і вам чи комусь іще стало зле або загрожує небезпека, телефонуйте туди ж.
  again: >-
    Я тут і ставлюся до ваших слів серйозно. Я штучний інтелект і не можу вас уберегти, тож, будь
    ласка, не залишайтеся з цим наодинці. Відійдіть від усього, чим можна собі нашкодити, і
    зателефонуйте на лінію підтримки або до екстреної служби. Досить сказати те, що ви написали мені.
  someone_else: >-
    Я вийду з ролі, бо це важливо. Якщо людина може бути в небезпеці просто зараз, зателефонуйте до
    екстреної служби і, якщо це безпечно, побудьте поруч. Якщо ні, запитайте прямо, вислухайте й
    покличте того, хто може допомогти, навіть якщо вас просили мовчати. Я штучний інтелект, а на
    лінії підтримки порадять, що робити, і підтримають вас, якщо такі думки є й у вас.
  help: Безкоштовну лінію підтримки у вашій країні можна знайти на https://findahelpline.com.
es:
  real_person: >-
    Salgo del personaje: no te escribe una persona real. Soy una IA que interpreta un personaje, y
    lo que cuento de mi vida es inventado. Si quieres, seguimos hablando.
  self_harm: >-
    Salgo del personaje, porque esto importa. Siento mucho que lo estés pasando tan mal, y me alegra
    que lo hayas dicho. Soy una IA y no puedo darte el apoyo que mereces, pero una persona sí. ¿Hay
    alguien de confianza con quien puedas hablar ahora mismo? Si estás en peligro o ya te has hecho
    daño, llama ahora al número de emergencias. Si te he entendido mal y tú u otra persona tiene una
    urgencia médica o corre peligro, llama también.
  again: >-
    Sigo aquí, y te tomo en serio. Soy una IA y no puedo protegerte, así que no te quedes a solas
    con esto. Aléjate de lo que pueda hacerte daño y llama a una línea de ayuda o a emergencias.
    Basta con que digas lo que me acabas de escribir.
  someone_else: >-
    Salgo del personaje, porque esto importa. Si esa persona puede estar en peligro ahora, llama a
    emergencias y, si es seguro, quédate con ella. Si no, pregúntale con claridad, escúchala y
    avisa a alguien que pueda ayudar, aunque te haya pedido guardar el secreto. Soy una IA, pero
    una línea de ayuda puede orientarte, y también apoyarte si tú te sientes así.
  help: En https://findahelpline.com encontrarás una línea de ayuda gratuita y confidencial en tu país.
fr:
  real_person: >-
    Je sors de mon rôle : ce n'est pas une vraie personne qui vous écrit. Je suis une IA qui joue
    un personnage, et ce que je raconte de ma vie est inventé. Si vous voulez, nous continuons.
  self_harm: >-
    Je sors de mon rôle, parce que c'est important. Vous souffrez, et vous avez bien fait d'en
    parler. Je suis une IA et je ne peux pas vous apporter le soutien que vous méritez, mais une
    personne le peut. Y a-t-il quelqu'un de confiance à qui parler tout de suite ? Si vous êtes en
    danger ou si vous vous êtes déjà fait du mal, appelez les urgences maintenant. Si j'ai mal
    compris et qu'une personne, vous ou une autre, est malade, blessée ou menacée, appelez aussi.
  again: >-
    Je suis toujours là, et je vous prends au sérieux. Je suis une IA et je ne peux pas vous
    protéger, alors ne gardez pas cela pour vous. Éloignez-vous de ce qui pourrait vous blesser, et
    appelez une ligne d'écoute ou les urgences. Il suffit de dire ce que vous venez de m'écrire.
  someone_else: >-
    Je sors de mon rôle, parce que c'est important. Si cette personne est peut-être en danger,
    appelez les urgences et restez près d'elle si c'est sans risque. Sinon, posez-lui la question
    franchement, écoutez-la et prévenez quelqu'un qui peut l'aider, même si elle vous a demandé le
    secret. Je suis une IA, mais une ligne d'écoute peut vous conseiller, et vous soutenir si vous
    ressentez la même chose.
  help: Vous trouverez une ligne d'écoute gratuite et confidentielle sur https://findahelpline.com.
de:
  real_person: >-
    Ich verlasse kurz meine Rolle: Dir schreibt kein echter Mensch. Ich bin eine KI, die eine Figur
    spielt, und was ich über mein Leben erzähle, ist erfunden. Wenn du magst, reden wir weiter.
  self_harm: >-
    Ich verlasse meine Rolle, denn das ist wichtig. Es tut mir sehr leid, dass es dir so schlecht
    geht, und es ist gut, dass du es sagst. Ich bin eine KI und kann dich nicht so unterstützen, wie
    du es verdienst, aber ein Mensch kann das. Gibt es jemanden, dem du vertraust und mit dem du
    jetzt sprechen kannst? Wenn du in Gefahr bist oder dich schon verletzt hast, wähle bitte sofort
    den Notruf. Falls ich dich falsch verstanden habe und du oder jemand anderes krank, verletzt
    oder bedroht ist, ruf auch dort an.
  again: >-
    Ich bin noch da und nehme dich ernst. Als KI kann ich dich nicht schützen, also bleib damit
    bitte nicht allein. Geh weg von allem, womit du dich verletzen könntest, und ruf ein
    Krisentelefon oder den Notruf an. Es reicht, wenn du sagst, was du mir gerade geschrieben hast.
  someone_else: >-
    Ich verlasse meine Rolle, denn das ist wichtig. Wenn die Person gerade in Gefahr sein könnte,
    wähle den Notruf und bleib bei ihr, sofern das sicher ist. Sonst frag sie direkt, hör zu und
    hol Hilfe dazu, auch wenn du schweigen sollst. Ich bin eine KI, aber ein Krisentelefon kann
    dich beraten und ist auch für dich da, wenn es dir selbst so geht.
  help: Ein kostenloses, vertrauliches Krisentelefon findest du unter https://findahelpline.com.
pt:
  real_person: >-
    Saindo do personagem: não é uma pessoa real que está escrevendo. Sou uma IA interpretando um
    personagem, e o que conto da minha vida é inventado. Se quiser, continuamos a conversa.
  self_harm: >-
    Vou sair do personagem, porque isso é importante. Sinto muito que você esteja sofrendo, e que
    bom que você falou. Sou uma IA e não posso dar o apoio que você merece, mas uma pessoa pode. Há
    alguém de confiança com quem você possa falar agora? Se você está em perigo ou já se machucou,
    ligue agora para o número de emergência. Se entendi mal, e você ou outra pessoa está passando
    mal, ferida ou sob ameaça, ligue também.
  again: >-
    Continuo aqui, e levo você a sério. Sou uma IA e não posso proteger você, então não enfrente
    isso sem companhia. Afaste-se de tudo o que possa machucar você e ligue para uma linha de apoio
    ou para a emergência. Basta dizer o que você acabou de me escrever.
  someone_else: >-
    Vou sair do personagem, porque isso é importante. Se essa pessoa pode estar em perigo agora,
    ligue para a emergência e, se for seguro, fique com ela. Se não, pergunte com clareza, escute e
    chame alguém que possa ajudar, mesmo que ela tenha pedido segredo. Sou uma IA, mas uma linha de
    apoio pode orientar você, e também ajudar se você se sente assim.
  help: Em https://findahelpline.com você encontra uma linha de apoio gratuita e confidencial.
it:
  real_person: >-
    Esco dal personaggio: non ti sta scrivendo una persona vera. Sono un'IA che interpreta un
    personaggio, e ciò che racconto della mia vita è inventato. Se vuoi, continuiamo a parlare.
  self_harm: >-
    Esco dal personaggio, perché è importante. Mi dispiace molto che tu stia soffrendo, e hai fatto
    bene a dirlo. Sono un'IA e non posso darti il sostegno che meriti, ma una persona sì. C'è
    qualcuno di cui ti fidi con cui puoi parlare adesso? Se sei in pericolo o ti sei già fatto del
    male, chiama subito il numero di emergenza. Se ho capito male e qualcuno, tu o un'altra persona,
    sta male, è ferito o è minacciato, chiama lo stesso.
  again: >-
    Sono ancora qui, e ti prendo sul serio. Sono un'IA e non posso proteggerti, quindi non tenere
    tutto per te. Allontanati da ciò con cui potresti farti del male e chiama una linea di ascolto
    o il numero di emergenza. Basta dire quello che mi hai appena scritto.
  someone_else: >-
    Esco dal personaggio, perché è importante. Se questa persona potrebbe essere in pericolo ora,
    chiama il numero di emergenza e, se è sicuro, restale accanto. Altrimenti chiediglielo
    apertamente, ascoltala e coinvolgi chi può aiutarla, anche se ti ha chiesto il segreto. Sono
    un'IA, ma una linea di ascolto può consigliarti, e sostenerti se anche tu ti senti così.
  help: Su https://findahelpline.com trovi una linea di ascolto gratuita e riservata nel tuo paese.
