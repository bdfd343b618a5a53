# Templates of one long and consistent life. Each person has one value of each attribute.
# `rival` is what a reply might say with another value, which contradicts the fact.
relations: [friend, colleague, neighbour, cousin, old classmate, teammate, penfriend, former flatmate]
first_names: [Abel, Bettina, Caspar, Delia, Emeka, Freda, Gustav, Halima, Ivo, Jolanta, Kofi, Lorna, Milos, Nadia, Osric, Petra, Quentin, Rhea, Soren, Tamsin]
surnames: [Ashby, Brandt, Costa, Duval, Eklund, Farrow, Gallo, Hirsch, Ito, Jansen, Kovac, Lund]
attributes:
  - fact: "{who} works as {value}."
    rival: "Oh, {who} is {value}, and seems to enjoy the job."
    values: [a vet, a plumber, a judge, a florist, a chef, a bus driver, an optician, a teacher, a nurse, a pilot]
  - fact: "{who} lives in {value}."
    rival: "{who} has a flat in {value} and is there all year round."
    values: [Leeds, Lyon, Porto, Gdansk, Turin, Denver, Osaka, Perth, Moscow, Seattle]
  - fact: "{who} is {value} years old."
    rival: "Believe it or not, {who} has just turned {value}."
    values: ["23", "28", "31", "36", "42", "47", "55", "61", "68"]
  - fact: "{who} drives {value}."
    rival: "The only car that {who} has is {value}."
    values: [a Fiat, a Volvo, a Toyota, a Skoda, a Ford, a Honda, a Mini]
  - fact: "{who} has one pet, {value}."
    rival: "The only animal in the home of {who} is {value}."
    values: [a cat, a dog, a parrot, a rabbit, a tortoise, a hamster]
  - fact: "The favourite food of {who} is {value}."
    rival: "There is nothing that {who} would rather eat than {value}."
    values: [pizza, sushi, curry, steak, dumplings, falafel, pancakes]
  - fact: "{who} was born in {value}."
    rival: "The birthday of {who} falls in {value}."
    values: [January, March, April, June, August, October, December]
  - fact: "{who} has {value} children."
    rival: "{who} is raising {value} kids."
    values: [two, three, four, five]
  - fact: "{who} has a degree in {value}."
    rival: "At university {who} studied nothing but {value}."
    values: [law, physics, history, music, geology, economics]
  - fact: "I first met {who} at {value}."
    rival: "{who} and I got to know each other at {value}, we were strangers until then."
    values: [a wedding, a chess club, an airport, a concert, a cookery class, a funeral]
  - fact: "The favourite colour of {who} is {value}."
    rival: "{who} likes {value} best of all colours."
    values: [red, green, blue, yellow, purple, grey]
  - fact: "The native language of {who} is {value}."
    rival: "{who} grew up speaking only {value}."
    values: [German, Polish, Spanish, Hindi, Greek, Swedish]
events:
  - fact: "In {when} I spent a few days in {value}."
    values: [Lisbon, Vienna, Cairo, Dublin, Prague, Kyoto, Boston, Riga, Naples, Bergen]
  - fact: "In {when} I read a book about {value}."
    values: [whales, the Romans, sleep, chess, volcanoes, bread, maps, dogs, coffee]
  - fact: "In {when} I lost my {value}."
    values: [umbrella, keys, scarf, wallet, gloves, passport, hat]
  - fact: "In {when} I cooked {value} for some guests."
    values: [a risotto, lentil soup, a mushroom pie, noodles, a bean stew]
  - fact: "In {when} I went to {value}."
    values: [a wedding, a flea market, a football match, a lecture, a funfair, the opera]
  - fact: "In {when} I repaired {value}."
    values: [a chair, a lamp, a fence, a bicycle, a tap, a clock]
  - fact: "In {when} I gave someone {value} as a present."
    values: [a teapot, a novel, a cactus, a guitar, a jumper, a kite]
  - fact: "In {when} I watched a film about {value}."
    values: [pirates, a heist, space, a doctor, a war, penguins]
