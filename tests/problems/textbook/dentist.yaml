title: At the dentist's
params:
  joint: [[[0.108, 0.012], [0.072, 0.008]], [[0.016, 0.064], [0.144, 0.576]]]
statement: |
  The table is the joint distribution of a cavity, a toothache, and the dentist's probe catching.

  {{ three_way_table(joint, ["Cavity", "Toothache", "Catch"], [[true, false]] * 3) }}
parts:
  cavity:
    ask: What is the probability of a cavity?
    kind: probability
    answer: marginal(joint, 0)[0]
    diagnose: yes
  aching:
    ask: What is the distribution of Cavity, given a toothache?
    kind: distribution
    outcomes: [true, false]
    answer: >
      marginal(condition(joint, {1: 0}), 0)
