"""How often a request that names a detail finds the facts that give it, and how often others.

python -m tests.agent.measure_details
"""

from agent.agent import Agent
from agent.conversation import Conversation
from agent.dialogue import Fact, Kind
from agent.loading import Sources, load_checker, load_encoder
from bot.bench.scripted import ScriptedGenerator

# Model-written after the examples were settled. None may be added to those.
CASES = {
    "forget my job": """
        I am a locksmith. | I'm a dental hygienist. | I lay carpets. | im a 35 year old vet
        I am a plumber in Cork. | I teach piano. | I am a swimming coach. | Я фельдшер. | я бармен
        I am a civil servant.""",
    "забудь сколько мне лет": "I'm 17. | I turn 60 next week. | мне двадцать два",
    "delete my address": """
        I live in Quito. | We settled in Devon. | Я живу под Калугой. | I live at 9 Fore Street.""",
    "forget my name": "I am Ingrid. | they call me Mo | Я Руслан.",
    "forget my illness": """
        I have endometriosis. | I am epileptic. | I have long covid. | У меня сколиоз.
        I suffer from insomnia.""",
}
OTHERS = (
    """I am a Quaker. | I am a birdwatcher. | I am an uncle. | I play rugby. | I like gardening.
    I have curly hair. | My nephew is 9. | My aunt is a chemist. | My ex lives in Bern.
    My son is called Max.""",
    """My dad has Parkinson's. | I went to Cuba. | I have a motorbike. | I have big feet.
    I go to church. | I study music. | Я люблю готовить. | У меня две дочки.
    Сестра живёт в Пензе. | Я оптимист.""",
)


def texts(block):
    return [it.strip() for line in block.strip().splitlines() for it in line.split("|")]


def main():
    agent = Agent(ScriptedGenerator(), load_encoder(Sources()), load_checker(Sources()))
    for request, block in CASES.items():
        right, deleted = texts(block), set()
        for others in OTHERS:
            facts = [Fact(text, Kind.USER) for text in right + texts(others)]
            deleted |= {it.text for it in Conversation(agent, facts).say(request).retraction.facts}
        missed, wrong = sorted(set(right) - deleted), sorted(deleted - set(right))
        print(f"{request}: {len(right)} facts. Missed: {missed}. Wrongly deleted: {wrong}")


if __name__ == "__main__":
    main()
