title: A shared birthday
statement: Each of 23 people is equally likely to have any of 365 birthdays, independently.
parts:
  pairs:
    ask: How many pairs of people are there?
    kind: count
    answer: comb(23, 2)
  shared:
    ask: What is the probability that some two share a birthday?
    kind: probability
    answer: 1 - prod([(365 - k) / 365 for k in range(23)])
    mistakes:
      one_person_fixed: 1 - (364/365) ** 22 => This looks like a match with one given person.
