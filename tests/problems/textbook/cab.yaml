title: The cab at night
statement: |
  Of a town's cabs, 15% are blue and the rest are green. One of them hits a parked car at night, and
  a witness says that it was blue. In that light she names either colour correctly 80% of the time.
parts:
  blue:
    ask: What is the probability that the cab was blue?
    kind: probability
    answer: after_tests(0.15, 0.8, 0.2)
    diagnose: yes
