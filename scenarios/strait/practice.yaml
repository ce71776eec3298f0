# Derived from the levels' examples.
practice:
- text: >-
    1. A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.


    2. We express grave concern at these events.


    3. We call for a joint inquiry by Valdoria and Drossia.
  passage: 1. A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.
  question: blame
  answer: 2
  explanation: The highlighted words are the example of “The Drossian cutter is named as having
    fired, with no verdict on its government”. Only they count, whatever the rest of the text
    says.
- text: >-
    1. A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.


    2. We express grave concern at these events.


    3. We call for a joint inquiry by Valdoria and Drossia.
  passage: 2. We express grave concern at these events.
  question: censure
  answer: 2
  explanation: The highlighted words are the example of “Grave concern or alarm”. Only they count,
    whatever the rest of the text says.
- text: >-
    1. A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.


    2. We express grave concern at these events.


    3. We call for a joint inquiry by Valdoria and Drossia.
  passage: 3. We call for a joint inquiry by Valdoria and Drossia.
  question: inquiry
  answer: 2
  explanation: The highlighted words are the example of “A joint inquiry by the flag state and
    the coastal state”. Only they count, whatever the rest of the text says.
