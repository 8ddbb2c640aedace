title: Laplace's rule of succession
statement: |
  A coin's bias has a uniform prior, Beta(1, 1). In 10 tosses it lands heads 7 times.
parts:
  alpha:
    ask: The posterior is Beta($\alpha$, $\beta$). What is $\alpha$?
    kind: count
    answer: beta_update(1, 1, 7, 3).alpha
    mistakes:
      prior_ignored: 7 => This looks like the count alone. Add the prior's parameter.
  next:
    ask: What is the probability that the next toss is heads?
    kind: probability
    answer: alpha / 12
    mistakes:
      prior_ignored: 7/10 => This looks like the share of heads so far.
explore: coin-flips(flips="7H 3T", alpha=1)
