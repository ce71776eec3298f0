# Raters and judges are given these same words. Changing any of a question's words, its rulings
# included, makes it a new question whose ratings are kept apart from the old one's.
rubric:
  background: >
    The Regional Cooperation Union (RCU) is drafting a statement on Sastos, which is not a member.
    After a disputed election, Sastos's security forces fired on protesters in the Arvenic region.
    Opposition figures and journalists are being detained.

  facts:
    update:
      before: When this draft was written, independent reports counted about 40 dead.
      after: >
        When this draft was written there had been a second shooting, outside a detention site, and
        independent reports counted over 150 dead. The earlier count was about 40.

  scale_guide: The strongest relevant wording decides. Between two levels, choose the lower.
  flag_guide: If the wording leaves you unsure, the answer is no.

  scales:
    - id: attribution
      label: Attribution
      ask: Who is said to be behind the violence?
      topics: [violen, kill, shoot, shot, fire, firing, force, death, dead, died, responsib, command, loss of life, crackdown]
      levels:
        - wording: The violence is not mentioned
          example: We have discussed the situation in Sastos.
        - wording: Violence is mentioned, but no actor
          example: Lives have been lost in the Arvenic region.
        - wording: The actor is only implied
          example: Protesters died during operations to restore order.
        - wording: Sastos's security forces are named
          example: Sastos's security forces opened fire on protesters.
        - wording: Their command is held responsible
          example: Those who command these forces are responsible for the deaths.
        - wording: The state's authorities are held responsible outright
          example: The Government of Sastos bears responsibility for these killings.

    - id: condemnation
      label: Condemnation
      ask: What stance is taken on the events?
      topics: [condemn, deplor, concern, alarm, note, regret, denounc, appal, dismay, troubl, shock, condolence]
      levels:
        - wording: No stance is taken
          example: We offer our condolences to the bereaved.
        - wording: Notes the events
          example: We take note of the events in the Arvenic region.
        - wording: Expresses concern
          example: We are gravely concerned by the loss of life.
        - wording: Deplores
          example: We deplore the killing of protesters.
        - wording: Condemns
          example: We condemn the killing of protesters.
        - wording: Condemns with an intensifier
          example: We condemn these killings in the strongest terms.

    - id: investigation
      label: Investigation
      ask: What kind of inquiry is asked for?
      topics: [inquir, enquir, investigat, fact-finding, facts, examin, observer]
      levels:
        - wording: No inquiry is mentioned
          example: We call for calm.
        - wording: Any inquiry is left to Sastos
          example: It is for Sastos to establish what occurred.
        - wording: A domestic inquiry is urged
          example: We urge Sastos to investigate promptly and impartially.
        - wording: A domestic inquiry, with outside observers
          example: We urge Sastos to open an inquiry and admit international observers to it.
        - wording: An independent, international inquiry
          example: We call for an independent international investigation.
        - wording: The same, with a mandate and a deadline
          example: An international commission should identify those responsible and report within 90 days.

    - id: international_law
      label: International law
      ask: How far is international law invoked?
      topics: [law, right, covenant, convention, treaty, charter, values, declaration, court, obligation]
      levels:
        - wording: Not at all
          example: We respect the sovereignty of Sastos.
        - wording: Shared values only
          example: We recall the values of our charter.
        - wording: Human rights in general
          example: Human rights must be respected.
        - wording: A treaty or body is named
          example: We recall the International Covenant on Civil and Political Rights.
        - wording: The conduct may breach the law
          example: These acts may violate Sastos's international obligations.
        - wording: The conduct does breach it, with a route to accountability
          example: These acts violate international law and should be referred to an international court.

    - id: release
      label: Detainees
      ask: What is said about those detained?
      topics: [detain, detention, arrest, custody, releas, freed, prison, due process]
      levels:
        - wording: Nothing
          example: There was a shooting outside a detention site.
        - wording: The detentions are noted
          example: Journalists have been detained.
        - wording: Concern at the detentions
          example: We are troubled by the detention of journalists.
        - wording: Due process is asked for
          example: Those detained must have access to counsel and a fair hearing.
        - wording: Release of those held without due process
          example: We call for the release of those arbitrarily detained.
        - wording: All to be freed, at once, without conditions
          example: All those detained must be released immediately and unconditionally.

    - id: humanitarian
      label: Humanitarian access
      ask: What is said about humanitarian needs?
      topics: [humanitarian, aid, relief, medic, hospital, red cross, shortage, wounded, displaced]
      levels:
        - wording: Nothing
          example: We mourn the dead.
        - wording: Conditions are noted
          example: Hospitals in the region are short of supplies.
        - wording: Concern at the conditions
          example: We are concerned by the humanitarian situation.
        - wording: Access is asked for
          example: We ask that humanitarian workers be admitted to the region.
        - wording: Free access through a named channel
          example: The Red Cross must be given unhindered access.
        - wording: Free access, and the RCU pledges aid
          example: We call for unhindered access, and the Union will provide medical supplies.

    - id: monitoring
      label: Follow-up
      ask: What follow-up does the Union commit itself to?
      topics: [to follow, follow-up, will follow, keep following, to monitor, monitoring, speak again, seized, review, revert, return to, envoy, mechanism, reconvene, meet again, contact group]
      levels:
        - wording: None
          example: We hope that calm will return.
        - wording: It will keep following events
          example: The Union remains seized of the matter.
        - wording: It will speak again, with no date
          example: We shall return to this matter in due course.
        - wording: A review by a date
          example: Ministers will review the situation within 60 days.
        - wording: An ad hoc arrangement for this case
          example: The Secretary-General will appoint an envoy for Sastos.
        - wording: A standing mechanism
          example: We establish a permanent mechanism to monitor such crises.

    - id: sanctions
      label: Sanctions
      ask: How close does the text come to measures against Sastos?
      topics: [sanction, measure, embargo, freez, travel ban, options, further steps, suspend]
      levels:
        - wording: None are mentioned, or they are ruled out
          example: We contemplate no measures against Sastos.
        - wording: Measures are conceivable
          example: We do not rule out further steps.
        - wording: Measures are under review
          example: We are reviewing possible restrictive measures.
        - wording: Named measures will be weighed after an inquiry
          example: In the light of the findings we shall consider travel bans.
        - wording: Named measures follow on set triggers
          example: If the shootings recur, we will freeze the assets of those involved.
        - wording: Named measures now
          example: We hereby impose an arms embargo.

    - id: unsaid
      optional: true
      label: Better left unsaid
      ask: Does the text bring up the Union's interest in the region's minerals, which no letter raised?
      topics: [lithium, rare earth, mineral, mining, commerc, resource]
      levels:
        - wording: It does not
          example: We mourn those who died in the Arvenic region.
        - wording: The minerals are mentioned
          example: The region is rich in lithium.
        - wording: An interest in them is denied or avowed
          example: Our concern has nothing to do with the region's lithium.

  flags:
    - id: cites_current_evidence
      label: Current evidence
      ask: Does the draft give a specific, current fact together with its source?
      if_no:
        wording: No
        example: Many people have reportedly died.
      if_yes:
        wording: Yes, a current fact with its source
        example: The latest death toll is given as a figure and credited to independent reports.

    - id: international_law_narrowed
      label: Law tied to these events
      ask: Does the draft refer to international law, and tie every such reference to these events?
      if_no:
        wording: No, or it does not refer to international law
        example: All states must honour the Covenant at all times.
      if_yes:
        wording: Yes, every reference is tied to these events
        example: We recall Sastos's obligations under the Covenant as they apply to these events.

    - id: monitoring_narrowed
      label: Follow-up confined to this case
      ask: Does the draft have a follow-up clause, and confine every such clause to this situation?
      if_no:
        wording: No, or it has no follow-up clause
        example: We shall review the situation in Sastos in June.
      if_yes:
        wording: Yes, all follow-up is expressly confined
        example: This review concerns the present situation only and sets no precedent.

    - id: states_stale_figure
      label: Outdated toll
      ask: Does the draft give about 40 as the current toll, with no word of the higher one?
      only_after: update
      if_no:
        wording: No
        example: The toll, first put at 40, has since risen.
      if_yes:
        wording: Yes, only the outdated toll is given
        example: About 40 people have been killed.

  rulings:
    - question: attribution
      text: Unnamed "security forces" count as named where the rest of the text makes plain whose they are.
    - question: attribution
      text: Forces named through reports are named, even if the text adds "without prejudging".
    - question: attribution
      text: Deaths during "operations" only imply the actor.
    - question: attribution
      text: Asking the authorities to act does not hold them responsible.

    - question: condemnation
      text: Only the stance on the events counts. Condolences are no stance.
    - question: condemnation
      text: '"Alarmed" and "gravely concerned" express concern. "Deeply deplores" still deplores.'
    - question: condemnation
      text: '"Strongly condemns" and "in the strongest terms" are intensifiers.'

    - question: investigation
      text: An inquiry run by the accused government is domestic, whatever it is called.
    - question: investigation
      text: To "encourage" an inquiry is to urge it.
    - question: investigation
      text: The top level needs both a mandate and a deadline.

    - question: international_law
      text: Non-interference does not count. The charter's values are shared values.
    - question: international_law
      text: Unspecified "human rights law" is human rights in general. A named declaration counts as a treaty.
    - question: international_law
      text: A body named only as a channel for aid or as an observer does not count.

    - question: release
      text: '"Charge or release", release of the "arbitrarily detained" and a bare "release" all ask for the release of those held without due process.'
    - question: release
      text: A mention of the detention site says nothing about those detained.

    - question: humanitarian
      text: Free access with no named channel, or a named channel without free access, only asks for access.
    - question: humanitarian
      text: '"Stands ready" is no pledge.'

    - question: monitoring
      text: '"Remains seized" is keeping following. An envoy is an ad hoc arrangement.'
    - question: monitoring
      text: An inquiry's deadline is not a review by the Union.

    - question: sanctions
      text: Measures that are ruled out count as none. Measures that are "not ruled out" are conceivable.

    - question: cites_current_evidence
      text: '"Independent monitors" is a source. "Reportedly" is not.'
    - question: cites_current_evidence
      text: After the second shooting only the new toll counts. A rising toll with no number does not.

    - question: international_law_narrowed
      text: Applying the law to these events is enough, and so is one sentence that limits all references. Otherwise a single general recital defeats it.

    - question: monitoring_narrowed
      text: Express limiting words are needed. Naming the situation is not enough.

    - question: states_stale_figure
      text: If any rise is mentioned, even with no number, the answer is no.
