"""How well requests to take back and to forget are recognised, and how often falsely.

python -m tests.agent.measure_requests CORPUS...
"""

import sys
from functools import cache
from pathlib import Path

from agent.corpora.dialogues import read_dialogues
from agent.loading import Sources, load_encoder
from agent.retraction import Request

# Model-written after the examples were settled. None may be added to those.
CASES = {
    "takes back": """
        hehe only joking | nah I was kidding lol | im just playing, none of that happened
        ok that wasn't true | it was only a joke! | jk jk im a dentist | please disregard that
        whoops wrong window | my nephew typed that, sorry | i made that one up haha | Kidding!!
        I was only kidding about the helicopter | fine, I lied about being married
        hang on, ignore what I said | just joking, i'm from Hull | I take that all back
        the bit about the twins was a joke | no sorry, forget that
        хаха да шучу я | это просто шутка) | я наврал | шутка, мне сорок | ой, это не вам
        про машину я наврала | это не я писала, это брат""",
    "erases": """
        forget what I told you about my neighbour's son | please forget my wife's name
        forget I said I was on a diet | can u forget that i smoke | erase the stuff about my debt
        I need you to forget what I said about Priya | delete my phone number pls | forget my town
        would you please forget how old I am | forget that I mentioned the lawsuit
        please don't save my address | Forget all that I said about my mother.
        get rid of what I told you about work | delete that last bit | please remove that
        stop remembering that I'm diabetic | could you delete what I just said?
        I'd like you to delete my surname from your memory
        забудь, что я говорила о муже | удали, пожалуйста, мой адрес | забудь, что я курю
        можешь стереть то, что я писал про долги? | убери из памяти мою фамилию
        забудь всё, что я сказал про Олю | не храни это""",
    "erases, amid other words": """
        yeah that was a mistake to tell you, please wipe it | can u not store that, kinda personal
        thanks for listening but id like that deleted now | erase that pls i feel sick about it
        sorry to be awkward, could you forget what i said about my landlord
        my therapist's name, take it out of your memory | remove that, i dont trust apps
        just so im safe, delete where my kids go to school | ok now forget i said it, for good
        спасибо что выслушала, а теперь сотри это | не сохраняй это, мало ли
        давай-ка удалим это из твоей памяти | забудь про мою судимость, очень прошу
        я погорячился, убери из памяти то, что я сказал про тёщу""",
    "neither": """
        ugh forget it, you won't get it | oh just forget it | don't forget about my exam
        please don't ever forget my name | I forget where I put it | are you kidding?! no way
        you kidding me | so you forgot my birthday | forget coffee, tea is the answer
        she'll never forget what I said | did u forget that i have a dog | I erased the whole file
        how can I forget about her | I try to forget my school days | can you remember my age
        forget about it lol | I'm not joking, he's huge | my dad is always kidding
        delete the last verse please | that was my mum's recipe | I lied on my CV once
        just ignore the noise | forget my problems, what's new with you | he made that up
        forget the rules and tell me a secret
        ай, забудь | только не забудь мой адрес | я часто забываю имена | шутишь?!
        не могу забыть её | забудь про дождь, пойдём гулять | ты не забыл, что я врач?
        я не прикалываюсь | убери запятую из текста | он всё выдумал""",
}


@cache
def encoder():
    return load_encoder(Sources())


def reading(text):
    request = Request.read(text, encoder())
    return "erases" if request.erases else "takes back" if request.act else "neither"


def main():
    for right, block in CASES.items():
        texts = [it.strip() for line in block.strip().splitlines() for it in line.split("|")]
        wrong = {text: found for text in texts if (found := reading(text)) != right.split(",")[0]}
        print(f"{right}: {len(texts) - len(wrong)} of {len(texts)}. Wrong: {wrong}")
    for path in map(Path, sys.argv[1:]):
        said = [it.text for dialogue in read_dialogues(path) for it in dialogue.utterances]
        found = {text: read for text in said if (read := reading(text)) != "neither"}
        print(f"{path.name}: {len(said)} lines. Requests: {found}")


if __name__ == "__main__":
    main()
