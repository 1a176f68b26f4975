# What the partner says. The agent gets the sound alone.
want: [Which do you want, Which one do you want, Which would you like, Which one would you like,
  What do you want, Which do you prefer, Which one do you like, Which of these do you want]
not want: [Which do not you want, Which don't you want, Which do you not want,
  Which one don't you want, Which one do you not want, Which would you not like,
  What don't you want, Which one don't you like, Which of these do you not want]
openings: [Which is, Which is, Which one is, What is, Which of these is]

# Talk that asks for no answer is put together from these.
talk openings: [Which, Which way is, Which day is, What is, What time is, Where is, Who is, Why is,
  How is, Do you want, Don't you want, Would you like, I want, I don't want, I like, I do not like,
  What do you think of, What do you do with, Which do you call,
  What do you, Which do you, Who do you, What would you, What do you want to, Which do you want to,
  Who do you want, Why do you want, How would you like, Where would you like to, What don't you,
  Which one did she, This is, It is,
  It is not, That one is, She is, He was, They were, We need, Can you see, Have you got, There is,
  Is it, Are you, You know, And then, But the, Or maybe, In the, If you, When we, Please bring]
talk fillers: [the, a, and, or, not, is, of, to, in, with, your, my, that, was, for, you, one, which]
talk words: [hello, hi, hey, okay, thanks, thank you, please, sorry, what, why, where, when, who,
  how, maybe, sure, well, so, and, but, really, nice, great, cool, fine, "yes", yeah, nope, bye,
  goodbye, good morning, good night, excuse me, come here, look, listen, wait, help, robot, water,
  coffee, dinner, kitchen, table, window, door, phone, music, mum, dad, baby, dog, cat, one, two,
  three, five, six, seven, eight, nine, ten, twelve, twenty, hundred, red, green, blue, yellow,
  open, close, start, next, cancel, again, today, tomorrow, later, never, always, nothing,
  something, here, there, this, that, faster, slower, exactly, of course, I know, I see, no way,
  oh no, wow, oops, ouch, hmm, love, life, like, late, last, laugh, run, rain, road, read, wrong,
  dark, deep, day, dance, apple, under, over, about, out, other, body, box, bus, ball, father,
  follow, food, fish, jump, church, measure, think, voice, zoo, sugar, morning, picture, question,
  children, go, "no", turn, light, write it, ride, white, night, might, bright, fight, rice, ripe,
  rate, rat, riot, all right, that's right, you're right, right now, he left, I left, what's left,
  let, lift, loft, laughed, less, leg, lept, theft, deaf, cup, pup, app, us, "off", of, oh, uh, huh,
  hub, shut up, what's up, wake up, hurry up, give up, town, gown, brown, dawn, done, dan, doubt,
  noun, now, round, sit down, calm down, slow down, black, pack, bag, bat, bad, jack, track, bake,
  book, bank, buck, I'm back, welcome back, four, ford, forty, toward, awkward, reward, word,
  forest, formal, backpack, backyard, password, go on, go away, go home, go ahead, turn it, turn on,
  turn off, turn around, your turn, good, bad, up, down, left, right, stop, forward, forwards, back,
  backward, backwards, turn left, turn right, go left, go right, go forward, go back, go backward,
  it there, the road from here, in the morning, and then went home, to the weekend, is what I meant,
  about that, at the next corner, of the house, now I think, for a while, on the table,
  with the others, as usual, there, again, a message, and forth, or wrong, hand side, early today,
  to you]
