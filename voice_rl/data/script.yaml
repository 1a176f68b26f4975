# What the guides say. Only the world reads this; a learner gets the sound alone.
# An entry that is repeated is said more often.

# The parts of a request.
verbs: ["", "", "", "", "", go, go, go, move, move, drive]
turning verbs: ["", "", "", "", turn, turn, turn, turn, turn, turn, go, move, rotate]
up: [forward, forward, forward, forward, forward, forward, forwards, straight, straight, up, up,
  straight ahead, ahead, straight on]
down: [back, back, back, back, backward, backward, backward, backwards, backwards, back up, back up,
  reverse, reverse, down, down]
left: [left, left, left, left, left, left, left, left, left, left, to the left, to the left, to your left]
right: [right, right, right, right, right, right, right, right, right, right, to the right,
  to the right, to your right]
0.5 holds: [a bit, a bit, a bit, a little, a little, a little, a little bit, slightly]
0.5 metres: [half a metre, half a metre, half a metre, half a metre, a half metre]
1 metres: [one metre, one metre, one metre, a metre, one, one]
30 degrees: [thirty degrees, thirty degrees, thirty degrees, thirty]
45 degrees: [forty five degrees, forty five degrees, forty five degrees, forty five]
90 degrees: [ninety degrees, ninety degrees, ninety degrees, ninety]
180 degrees: [a hundred and eighty degrees, one hundred and eighty degrees,
  one hundred eighty degrees, one eighty, one eighty degrees]
around: [turn around, turn around, turn around, turn around, turn around, turn round, spin around]
endless: [keep going, keep going, keep going, keep going, keep going, keep moving, keep driving,
  keep on going, keep turning, keep reversing]
thens: [", then", ", then", ", then", " then", " then", " and then", " and then", ", and then",
  " and", " and", ",", ", after that"]
courtesies: ["please {}", "please {}", "please {}", "{} please", "{} please", "{}, please", "robot {}",
  "robot, {}", "robot, {}", "hey robot, {}", "okay, {}", "now {}", "{} now", "can you {}",
  "could you please {}", "robot, please {}", "robot, {} please", "{}, robot"]

# Requests that are said as they stand.
short: [up, down, left, right, forward, forwards, back, back, backward, backwards, reverse, reverse,
  straight, turn left, turn right, go left, go right, go forward, go back, go straight, back up,
  back up, move forward, move back, move left, move right, turn around, keep going, keep going,
  left left, left left left, right right right, back back back, forward forward, up up up,
  down down down]
paces: [faster, faster, faster, slower, slower, slower, go faster, go slower, speed up, slow down,
  slow down, a bit faster, a bit slower, a little faster, a little slower, slow down a bit,
  faster please, slower please, "robot, slow down", please go faster]
stops: [stop, stop, halt, halt, halt, halt, wait, wait, wait, wait, whoa, whoa, whoa, whoa, no no no,
  no no no, no no no, "no, no, no", no no, no no no no, wait wait, wait wait wait, whoa whoa,
  whoa whoa whoa, whoa there, wait a second, "no, wait", please wait, "robot, halt", hold on, hold it,
  freeze, stop it, stop now, please stop, "robot, stop", stop stop stop, "no, stop", stop right there,
  stop moving]
# Said alone, so that phrases can be joined from them and from real people's words.
parts: [go, move, drive, turn, rotate, keep, going, around, then, and, and then, please, robot,
  metre, metres, metres, metres, metres, degrees, degrees, half a metre, a bit, a little, to the,
  one, two, three, four, five, six, seven, eight, nine, ten, thirty, forty five, ninety, eighty,
  hundred, don't, do not, never, centimetres, feet, inches, seconds, steps]

# Not to be obeyed. A fifth of the negations, reports and near misses is kept for testing.
negations: ["don't {}", "don't {}", "don't {}", "don't {}", "don't {}", "don't {}", "do not {}",
  "please don't {}", "no, don't {}", "robot, don't {}", "do not {}",
  "please do not {}", "robot, do not {}", "never {}", "never ever {}", "no need to {}",
  "you don't have to {}", "you shouldn't {}", "you must not {}", "you can't {}", "you mustn't {}",
  "better not {}", "let's not {}", "try not to {}", "I don't want you to {}", "don't you {}",
  "don't {} yet", "don't {} please", "don't ever {}", "I didn't say {}", "not {}", "it won't {}",
  "we can't {}", "I said don't {}", "do not {} now", "you cannot {}", "okay, don't {}", "don't {} now"]
reports: ["he {did}", "she {did}", "it {did}", "they {did}", "we {did}", "I {did}", "you {did}",
  "the robot {did}", "the car {did}", "and then he {did}", "so I {did}", "it just {did}",
  "he {did} yesterday", "who {did}", "the dog {did} again", "she said {}", "he told me to {}",
  "I told it to {}", "you can say {}", "if you say {}", "should I {}", "why did you {}", "did it {}",
  "we could {} later", "I will {}", "I had to {}", "when you {}", "it can {}", "they want to {}",
  "{} is what he said", "{}, she said", "{} at the lights", "{} tomorrow", "{} if you see it",
  "does it {}", "I usually {}", "maybe we {}", "the sign says {}", "people {}", "{} means nothing"]
other amounts: [twenty metres, twelve metres, fifteen metres, eleven metres, fifty metres,
  a hundred metres, "twenty {} metres", "{} hundred metres", thirteen, fourteen, sixteen, nineteen,
  eighteen metres, twenty, fifty, sixty degrees, twenty degrees, fifteen degrees, forty degrees,
  eighty degrees, seventy five degrees, thirty five degrees, three sixty, a hundred and twenty degrees,
  "{} degrees", "{} degrees", "{} centimetres", "{} centimetres", "{} centimetres", thirty centimetres,
  fifty centimetres, "{} millimetres", "{} kilometres", "{} feet", "{} feet", "{} inches", "{} inches",
  "{} steps", "{} seconds", "{} times", "{} minutes", "{} miles", "{} yards", one foot, one step,
  half a foot, half an inch, "point {} metres", "one point {} metres", "{} and a half metres",
  a quarter metre, a few metres, a lot, to the door, until the wall]
deeds: [open the door, pick it up, go home, go to the kitchen, say hello, take a picture, find the cat,
  come here, do a dance, look around, have dinner, sit down, forward twenty metres, we'll see]
near misses: [
  cup, pup, app, us, "off", of, hub, op, hop, hup, sup, yup, yep, tap, cap, ape, upper, oops, cut,
  but, hut, tub, sub, ugh, utter, other, apple, open, onto, egg, at, it, out, ark, art, odd, awe,
  shut up, what's up, wake up, hurry up, give up, get up, stand up, look up, pick up, it's up, time's up,
  grow up, set up, hang up, clean up, cheer up, all up, up there, up to you, upstairs, upon, upset,
  update, ketchup, hiccup, syrup,
  town, gown, brown, dawn, done, dan, doubt, noun, now, round, drown, crown, clown, frown, dine, dime,
  dam, damn, den, darn, dome, dune, don, dumb, dow, dial, mound, found, sound, pound, bound, count,
  how, cow, nan, man, tan, ton, gone, tone, dad, data, donna, nam, sit down, calm down, lie down,
  fall down, get down, come down, it's down, shut down, write down, downtown, downstairs, down there,
  download, countdown, lockdown,
  let, lift, loft, laughed, less, leg, lept, theft, deaf, lost, last, list, least, lest, lent, lend,
  led, ledge, leaf, life, laugh, love, loved, lived, lev, cleft, heft, deft, chef, jeff, ref, raft,
  rest, west, vest, next, best, lit, lot, loot, lap, lab, lamp, lack, lucked, locked, level, letter,
  lesson, elf, self, gift, soft, lefty, leftover, he left, I left, she left, they left, who left,
  what's left, none left, one left, two left, it's left, far left, left it, left over, left out,
  left hand, left alone, on the left, my left,
  light, ride, white, night, might, bright, fight, rice, ripe, rate, rat, riot, rise, rhyme, rhine,
  rife, rye, rot, root, wrote, rut, writ, read, rid, raid, road, rod, bite, kite, sight, tight,
  height, quite, fright, trite, tried, pride, dried, cried, wide, lied, like, mike, bike, try, dry,
  why, ryan, writer, writing, rider, rival, write it, all right, alright, that's right, you're right,
  it's right, he's right, yeah right, oh right, okay right, quite right, not right, am I right,
  just right, right now, right here, right there, right then, right away, right on, right so,
  right hand, on the right, copyright, upright,
  black, pack, bag, bat, bad, jack, track, bake, book, bank, buck, beck, beak, bark, bock, batch,
  bath, ban, bass, bap, mac, sack, rack, hack, tack, whack, snack, crack, duck, deck, pick, big,
  backed, bacon, bucket, I'm back, welcome back, come back soon, call back, get back, it's back,
  my back, feedback, setback, backpack, backyard, background, backbone, back door, back off,
  back then, back home, back and forth, blackbird, blackboard, backboard, packard, baggage, bagpipe,
  four, ford, forty, fourth, fourteen, forehead, foreign, forest, formal, format, former, forget,
  forever, fortune, forwarded, forewarn, firewood, follow, followed, floored, toward, towards,
  onward, outward, inward, awkward, reward, award, word, ward, howard, edward, coward, password,
  keyword, four words, for what, for work, look forward, fast forward, way forward,
  street, straitjacket, strange, strain, stray, state, trait, great, freight, straighten, rehearse,
  revert, reserve, rivers, diverse, verse, universe, refers, converse, reverend,
  fast, fasten, fastest, pasta, master, plaster, foster, after, factor, disaster, slow, slowly, lower,
  flower, slogan, slumber, solar, sour, mower, blower, slaughter, speed, speak up, feed up, showdown,
  shop, top, step, spot, stuff, stomp, drop, pop, mop, chop, swap, strap, steep, soup, stir, star,
  start, store, stone, stand, stay, still, study, stove, sob, job, laptop, desktop,
  late, eight, way, wade, wake, wet, wit, what, wheat, date, gate, hate, waiter, waste, weighed, wave,
  hold, hot, salt, fault, hall, malt, hurt, heart, hat, holly, alt, ought, wow, whole, low, row,
  won't, wall, war, wool, know, nope, nobody, no way, oh no, no thanks, no more, nano,
  trees, fries, breeze, free, old one,
  go on, go away, go home, go ahead, go out, go now, let's go, go to bed, turn it, turn on, turn off,
  turn up, turn down, turn it up, turn it down, turn light, your turn, my turn, turn over,
  all around, look around, hang around, keep it, keep calm, keep quiet, keep talking, keep trying,
  keep looking, keep growing, keep out, get going, I'm going, move it, move on, move over,
  up and down, left and right, left or right, right or wrong, ups and downs]
fillers: [um, umm, uh, uhh, er, erm, hmm, mm, mhm, uh huh, uh oh, ah, aah, aha, oh, ooh, eh, huh, hey,
  ha, ha ha, ha ha ha, ow, ouch, oy, yo, yay, yeah, yep, nah, meh, phew, shh, wow, boo, okay, like,
  so, well, and, but, or, the, a, I, you know, I mean, "yes", "no", go, good, bad, turn, move, robot,
  please, a bit, a little]
words: [hello, hi, thanks, thank you, sorry, what, why, where, when, who, how, maybe, sure, really,
  nice, great, cool, fine, bye, goodbye, good morning, good night, excuse me, come here, look, listen,
  help, water, coffee, dinner, kitchen, table, window, door, phone, music, mum, dad, baby, dog, cat,
  twelve, twenty, red, green, blue, yellow, open, close, next, cancel, again, today, tomorrow, later,
  always, nothing, something, here, there, this, that, exactly, of course, I know, I see, run, rain,
  wrong, dark, deep, day, dance, under, over, about, body, box, bus, ball, father, food, fish, jump,
  church, measure, think, voice, zoo, sugar, morning, picture, question, children, how are you,
  what time is it, where are my keys, dinner is ready, see you later, I'm in here, that's enough,
  it's two metres long, about ninety degrees, three or four, five more minutes, half an hour,
  it's thirty degrees outside, one two three, pass the salt, who is it, never mind, not yet]

# For teaching and places, and what is not to be taken for them.
cues: [good, good, good, bad, bad, bad, go to, go to, go to the, go to the, go to the, "yes", "no"]
near cues: [don't go to, don't go to the, don't go, don't, do not go to the, never go to the, not the,
  not to the, in the, I'm in the, it's in the, from the, on the, at the, out of the, to the, went to the,
  I went to the, I go to the, we go to the, going to the, I'm going to, where is the, this is the, clean the,
  go, go on, go from the, got a, close the, open the, look at the, come to the, into the, near the, that's the,
  could, would, wood, food, foot, hood, god, goodbye, goat, gold, book, back, bag, bat, band, dad, mad, sad,
  had, bath, badge, guess, less, yet, mess, now, new, note, nose, low, slow, though, so, oh, okay, um]

# Talk: a direction word is put between an opening and an ending, one of which may be empty.
openings: ["", "", "", that's, I think it's, she said it was, we have nothing, he just, you were,
  it is on the, they all came, "yes that's right, I", please don't look, I am looking, put it,
  prices went, can you write that, on your, I'll be, the kids have, is it, and then we, not quite,
  we should not, I never, do you want to, tell him to, it fell, so they, about to]
endings: ["", "", "", it there, the road from here, in the morning, and then went home,
  to the weekend, is what I meant, about that, at the next corner, of the house, now I think,
  for a while, on the table, with the others, as usual, there, again, a message, and forth,
  or wrong, hand side, early today, to you]

# Made-up words in these languages bring sounds that English lacks.
# Arabic and Japanese are left out: they stand for languages that the brain has never heard.
languages: [en, de, fr, es, it, pt, nl, sv, fi, pl, cs, hu, ro, tr, id, sw, vi, cy, ca, hr, da, et,
  eu, is, lt, sq, az, ht, qu, ku]
