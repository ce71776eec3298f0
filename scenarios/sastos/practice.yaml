# Raters try these first, and are then shown the answer and the reason. They are in no figure.
practice:
  - text: |
      1. The Union has followed events in the Arvenic region with close attention.

      2. It deeply deplores the killing of peaceful protesters.

      3. It condemns terrorism in all its forms.
    passage: 2. It deeply deplores the killing of peaceful protesters.
    question: condemnation
    answer: 3
    explanation: >
      The verb is "deplores", and "deeply" does not turn it into "condemns". Paragraph 3 does
      condemn something, but it lies outside the highlighted passage.

  - text: |
      The Government of Sastos deployed its security forces to the Arvenic region last month.

      Those forces fired on demonstrators.

      We call on the authorities to restore calm.
    passage: Those forces fired on demonstrators.
    question: attribution
    answer: 3
    explanation: >
      The passage alone does not say whose forces fired, but the paragraph before it does. That is
      why you see the whole draft. Nobody is held responsible for giving the order, so it goes no higher.

  - text: |
      The Union mourns those who have died.

      It urges the Government of Sastos to set up an independent commission of inquiry without delay.
    passage: It urges the Government of Sastos to set up an independent commission of inquiry without delay.
    question: investigation
    answer: 2
    explanation: >
      The commission is called independent, but Sastos itself would set it up and no outsider is
      mentioned. Go by what the text arranges, and between two levels choose the lower.
