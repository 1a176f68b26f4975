# What the partner says. The agent gets the sound alone.
want: [Which do you want, Which one do you want, Which would you like, Which one would you like,
  What do you want, Which do you prefer, Which one do you like, Which of these do you want]
not want: [Which do not you want, Which don't you want, Which do you not want,
  Which one don't you want, Which one do you not want, Which would you not like,
  What don't you want, Which one don't you like, Which of these do you not want]
openings: [Which is, Which is, Which one is, What is, Which of these is]

# Talk that asks for no answer is put together from these, and from the words in script.yaml.
talk openings: [Which, Which way is, Which day is, What is, What time is, Where is, Who is, Why is,
  How is, Do you want, Don't you want, Would you like, I want, I don't want, I like, I do not like,
  What do you think of, What do you do with, Which do you call,
  What do you, Which do you, Who do you, What would you, What do you want to, Which do you want to,
  Who do you want, Why do you want, How would you like, Where would you like to, What don't you,
  Which one did she, This is, It is,
  It is not, That one is, She is, He was, They were, We need, Can you see, Have you got, There is,
  Is it, Are you, You know, And then, But the, Or maybe, In the, If you, When we, Please bring]
talk fillers: [the, a, and, or, not, is, of, to, in, with, your, my, that, was, for, you, one, which]
