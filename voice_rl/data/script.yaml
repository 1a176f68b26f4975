# What the synthetic voices say. Only the world reads this; a learner gets the sound alone.
commands: [up, down, left, right, stop, forward, forwards, back, backward, backwards, turn left,
  turn right, go left, go right, go forward, go back, go backward]

# Said alone, and to be ignored. Near misses are said more often than everyday words.
near misses: [go, "no", turn, light, write it, ride, white, night, might, bright, fight, rice, ripe,
  rate, rat, riot, all right, that's right, you're right, right now, he left, I left, what's left,
  let, lift, loft, laughed, less, leg, lept, theft, deaf, cup, pup, app, us, "off", of, oh, uh, huh,
  hub, shut up, what's up, wake up, hurry up, give up, town, gown, brown, dawn, done, dan, doubt,
  noun, now, round, sit down, calm down, slow down, black, pack, bag, bat, bad, jack, track, bake,
  book, bank, buck, I'm back, welcome back, four, ford, forty, toward, awkward,
  reward, word, forest, formal, backpack, backyard, password, go on, go away, go home, go ahead,
  turn it, turn on, turn off, turn around, your turn, good, bad]
words: [hello, hi, hey, okay, thanks, thank you, please, sorry, what, why, where, when, who, how,
  maybe, sure, well, so, and, but, really, nice, great, cool, fine, "yes", yeah, nope, bye, goodbye,
  good morning, good night, excuse me, come here, look, listen, wait, help, robot, water, coffee,
  dinner, kitchen, table, window, door, phone, music, mum, dad, baby, dog, cat, one, two, three,
  five, six, seven, eight, nine, ten, twelve, twenty, hundred, red, green, blue, yellow, open,
  close, start, next, cancel, again, today, tomorrow, later, never, always, nothing, something,
  here, there, this, that, faster, slower, exactly, of course, I know, I see, no way, oh no, wow,
  oops, ouch, hmm, love, life, like, late, last, laugh, run, rain, road, read, wrong, dark, deep,
  day, dance, apple, under, over, about, out, other, body, box, bus, ball, father, follow, food,
  fish, jump, church, measure, think, voice, zoo, sugar, morning, picture, question, children]

# Talk: a direction word is put between an opening and an ending, one of which may be empty.
openings: ["", "", "", that's, I think it's, she said it was, we have nothing, he just, you were,
  it is on the, they all came, "yes that's right, I", please don't look, I am looking, put it,
  prices went, can you write that, on your, I'll be, the kids have, is it, and then we, not quite,
  we should not, I never, do you want to, tell him to, it fell, so they, about to]
endings: ["", "", "", it there, the road from here, in the morning, and then went home,
  to the weekend, is what I meant, about that, at the next corner, of the house, now I think,
  for a while, on the table, with the others, as usual, there, again, a message, and forth,
  or wrong, hand side, early today, to you]

# Made-up words in these languages let the ear hear sounds that English lacks.
# Arabic and Japanese are left out: they stand for languages that the brain has never heard.
languages: [en, de, fr, es, it, pt, nl, sv, fi, pl, cs, hu, ro, tr, id, sw, vi, cy, ca, hr, da, et,
  eu, is, lt, sq, az, ht, qu, ku]
