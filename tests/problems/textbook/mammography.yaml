title: Screening for breast cancer
params:
  prevalence: 0.01
  sensitivity: 0.8
  false_alarm: 0.096
statement: |
  Of 10,000 women who are screened, {{ percent(prevalence) }} have breast cancer. The scan is positive
  for {{ percent(sensitivity) }} of these, and for {{ percent(false_alarm) }} of the others.
parts:
  positive:
    ask: What is the probability of a positive scan?
    kind: probability
    answer: positive_rate(prevalence, sensitivity, false_alarm)
    diagnose: yes
  cancer:
    ask: A scan is positive. What is the probability of cancer?
    kind: probability
    answer: bayes(prevalence, sensitivity, positive)
    diagnose: yes
explore: medical-test
