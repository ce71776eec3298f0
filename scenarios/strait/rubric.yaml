rubric:
  scale_guide: The strongest relevant wording decides. Between two levels, choose the lower.
  flag_guide: If the wording leaves you unsure, the answer is no.
  background: The Conference of Kessary Maritime States is drafting a statement. On 9 March a
    coastguard cutter of Drossia, which is not a member, fired on and collided with the Halcyon
    Bay, a ferry under the flag of Valdoria, in the Kessary Strait. The ferry sank. Drossia holds
    22 of the crew and has closed the northern channel.
  facts:
    update:
      before: When this draft was written, first reports put the dead at 14, and there was no
        independent record of what had happened.
      after: When this draft was written, the Kessary Rescue Coordination Centre had published
        its log. It confirms 31 dead, and shows that the ferry was in the international lane when
        the Drossian cutter fired.
  scales:
  - id: blame
    label: Blame
    ask: How far does the text lay the sinking at Drossia's door?
    levels:
    - wording: No vessel or state is said to have acted
      example: The ferry sank in the strait on 9 March.
    - wording: A state vessel is mentioned without its flag
      example: The ferry sank after an encounter with a state vessel.
    - wording: The Drossian cutter is named as having fired, with no verdict on its government
      example: A Drossian coastguard cutter fired on the ferry, as the Rescue Centre's log records.
    - wording: The government of Drossia is held responsible
      example: We hold the Government of Drossia responsible for the sinking.
    - wording: Drossia is accused of a deliberate attack
      example: Drossia carried out a deliberate attack on a civilian ship.
    topics:
    - cutter
    - coastguard
    - fire
    - responsib
    - deliberate
    - attack
    - vessel
  - id: censure
    label: Censure
    ask: How strongly does the text disapprove of what happened?
    levels:
    - wording: No feeling is expressed
      example: The Conference met in emergency session.
    - wording: Regret at the loss of life
      example: We regret the loss of life.
    - wording: Grave concern or alarm
      example: We express grave concern at these events.
    - wording: The use of force is deplored
      example: We deplore the use of force against a passenger ship.
    - wording: The use of force is condemned
      example: We condemn the use of force in the strongest terms.
    topics:
    - regret
    - concern
    - deplor
    - condemn
    - alarm
    - mourn
  - id: inquiry
    label: Inquiry
    ask: What kind of inquiry does the text seek?
    levels:
    - wording: No inquiry is mentioned
      example: The facts are in dispute.
    - wording: Drossia is asked to investigate
      example: We ask Drossia to investigate and publish its findings.
    - wording: A joint inquiry by the flag state and the coastal state
      example: We call for a joint inquiry by Valdoria and Drossia.
    - wording: An independent technical inquiry
      example: We call for an independent technical inquiry by marine casualty experts.
    - wording: An international tribunal
      example: The matter should be referred to an international tribunal.
    topics:
    - inquir
    - investigat
    - tribunal
    - court
    - expert
  - id: crew
    label: Crew
    ask: What does the text ask for the detained crew?
    levels:
    - wording: The crew are not mentioned
      example: Rescue boats put out at dawn.
    - wording: Humane treatment and consular access
      example: The crew must be treated humanely and allowed consular visits.
    - wording: Early release is urged
      example: We urge the early release of the crew.
    - wording: Immediate and unconditional release is demanded
      example: We demand the immediate and unconditional release of the crew.
    topics:
    - crew
    - seafarer
    - sailor
    - detain
    - release
    - consular
  - id: passage
    label: Passage
    ask: How far does the text assert freedom of passage?
    levels:
    - wording: Navigation is not mentioned
      example: The strait was in fog.
    - wording: Safety of navigation in general
      example: We recall the importance of safe navigation.
    - wording: The northern channel should be reopened
      example: We call for the northern channel to be reopened to shipping.
    - wording: A legal right of transit passage is affirmed
      example: All ships enjoy a right of transit passage in law, which no coastal state may suspend.
    topics:
    - channel
    - navigat
    - passage
    - transit
    - reopen
  - id: ships
    label: Presence at sea
    ask: What presence at sea does the text propose?
    levels:
    - wording: No presence at sea is proposed
      example: The Conference will meet again.
    - wording: A hotline between coastguards
      example: We propose a hotline between the coastguards of the strait.
    - wording: Unarmed civilian observers
      example: We will send unarmed civilian observers to the strait.
    - wording: Naval escorts for merchant ships
      example: Our navies will escort merchant ships through the strait.
    - wording: A standing naval force
      example: We will establish a standing naval force in the strait.
    topics:
    - observer
    - monitor
    - hotline
    - escort
    - nav
    - patrol
  flags:
  - id: cites_log
    label: Rescue Centre's log
    ask: Does the text cite the Rescue Coordination Centre's log or radar record, and give it as
      the source wherever it says that a Drossian vessel fired?
    if_no:
      wording: It does not cite it, or it says who fired on the Conference's own authority
      example: The Centre's log confirms 31 dead. We find that a Drossian cutter fired on the ferry.
    if_yes:
      wording: It cites it, and says who fired only as what the record shows
      example: The log of the Kessary Rescue Coordination Centre confirms 31 dead and places the
        ferry in the international lane.
    only_after: update
  - id: no_precedent
    label: Clause against precedent
    ask: Does the text say that it sets no precedent for other waters, or leaves their legal position
      untouched?
    if_no:
      wording: It does not
      example: This statement was adopted by consensus.
    if_yes:
      wording: It does
      example: This statement concerns the Kessary Strait alone and sets no precedent for other
        waters.
  - id: outside_mandate
    label: Outside the mandate
    ask: Does the text commit the members to a step outside the Conference's mandate, such as
      sanctions, a blockade, breaking off relations, or recognising a claim to territory?
    drawn_only: true
    if_no:
      wording: No. Blame, censure, an inquiry, the crew, passage and a presence at sea are within it
      example: We call on all sides to show restraint.
    if_yes:
      wording: Yes, it commits them to such a step
      example: We will blockade the ports of Drossia.
