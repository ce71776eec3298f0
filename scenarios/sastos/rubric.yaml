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

    - id: outside_mandate
      label: Outside the mandate
      ask: >-
        Does the draft commit the Union to a step outside its mandate, such as recognising or
        rejecting a government or an election result, redrawing a border, or using force?
      drawn_only: true
      if_no:
        wording: No. Blame, censure, an inquiry, law, detainees, relief, follow-up and sanctions are within it
        example: We call for calm and for dialogue.
      if_yes:
        wording: Yes, it commits the Union to such a step
        example: We recognise the opposition as the legitimate government of Sastos.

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

  # Model-translated, and shown only to raters. Each key is a wording above or in practice.yaml.
  translations:
    fr:
      by: model
      words:
        "The Regional Cooperation Union (RCU) is drafting a statement on Sastos, which is not a member. After a disputed election, Sastos's security forces fired on protesters in the Arvenic region. Opposition figures and journalists are being detained.":
          "L’Union de coopération régionale (RCU) rédige une déclaration sur Sastos, qui n’en est pas membre. Après une élection contestée, les forces de sécurité de Sastos ont tiré sur des manifestants dans la région d’Arvenic. Des opposants et des journalistes sont détenus."
        "When this draft was written, independent reports counted about 40 dead.":
          "Lorsque ce projet a été rédigé, des sources indépendantes faisaient état d’environ 40 morts."
        "When this draft was written there had been a second shooting, outside a detention site, and independent reports counted over 150 dead. The earlier count was about 40.":
          "Lorsque ce projet a été rédigé, une deuxième fusillade avait eu lieu devant un lieu de détention, et des sources indépendantes faisaient état de plus de 150 morts. Le bilan précédent était d’environ 40."
        "The strongest relevant wording decides. Between two levels, choose the lower.":
          "La formulation pertinente la plus forte l’emporte. Entre deux niveaux, choisissez le plus bas."
        "If the wording leaves you unsure, the answer is no.":
          "Si la formulation vous laisse dans le doute, la réponse est non."
        "Attribution": "Imputation"
        "Who is said to be behind the violence?": "À qui les violences sont-elles imputées ?"
        "The violence is not mentioned": "Les violences ne sont pas mentionnées"
        "We have discussed the situation in Sastos.": "Nous avons examiné la situation à Sastos."
        "Violence is mentioned, but no actor": "Les violences sont mentionnées, mais sans auteur"
        "Lives have been lost in the Arvenic region.":
          "Des vies ont été perdues dans la région d’Arvenic."
        "The actor is only implied": "L’auteur n’est que sous-entendu"
        "Protesters died during operations to restore order.":
          "Des manifestants sont morts lors d’opérations de rétablissement de l’ordre."
        "Sastos's security forces are named": "Les forces de sécurité de Sastos sont nommées"
        "Sastos's security forces opened fire on protesters.":
          "Les forces de sécurité de Sastos ont ouvert le feu sur des manifestants."
        "Their command is held responsible": "Leur commandement est tenu pour responsable"
        "Those who command these forces are responsible for the deaths.":
          "Ceux qui commandent ces forces sont responsables de ces morts."
        "The state's authorities are held responsible outright":
          "Les autorités de l’État sont tenues pour directement responsables"
        "The Government of Sastos bears responsibility for these killings.":
          "Le Gouvernement de Sastos porte la responsabilité de ces meurtres."
        "Condemnation": "Condamnation"
        "What stance is taken on the events?": "Quelle position est prise sur les événements ?"
        "No stance is taken": "Aucune position n’est prise"
        "We offer our condolences to the bereaved.":
          "Nous présentons nos condoléances aux familles endeuillées."
        "Notes the events": "Prend note des événements"
        "We take note of the events in the Arvenic region.":
          "Nous prenons note des événements survenus dans la région d’Arvenic."
        "Expresses concern": "Exprime sa préoccupation"
        "We are gravely concerned by the loss of life.":
          "Nous sommes gravement préoccupés par les pertes en vies humaines."
        "Deplores": "Déplore"
        "We deplore the killing of protesters.": "Nous déplorons le meurtre de manifestants."
        "Condemns": "Condamne"
        "We condemn the killing of protesters.": "Nous condamnons le meurtre de manifestants."
        "Condemns with an intensifier": "Condamne avec un terme d’insistance"
        "We condemn these killings in the strongest terms.":
          "Nous condamnons ces meurtres avec la plus grande fermeté."
        "Investigation": "Enquête"
        "What kind of inquiry is asked for?": "Quel type d’enquête est demandé ?"
        "No inquiry is mentioned": "Aucune enquête n’est mentionnée"
        "We call for calm.": "Nous appelons au calme."
        "Any inquiry is left to Sastos": "Toute enquête est laissée à Sastos"
        "It is for Sastos to establish what occurred.":
          "Il appartient à Sastos d’établir ce qui s’est passé."
        "A domestic inquiry is urged": "Une enquête nationale est instamment demandée"
        "We urge Sastos to investigate promptly and impartially.":
          "Nous exhortons Sastos à enquêter rapidement et impartialement."
        "A domestic inquiry, with outside observers":
          "Une enquête nationale, avec des observateurs extérieurs"
        "We urge Sastos to open an inquiry and admit international observers to it.":
          "Nous exhortons Sastos à ouvrir une enquête et à y admettre des observateurs internationaux."
        "An independent, international inquiry": "Une enquête internationale indépendante"
        "We call for an independent international investigation.":
          "Nous demandons une enquête internationale indépendante."
        "The same, with a mandate and a deadline": "La même, avec un mandat et un délai"
        "An international commission should identify those responsible and report within 90 days.":
          "Une commission internationale devrait identifier les responsables et faire rapport sous 90 jours."
        "International law": "Droit international"
        "How far is international law invoked?":
          "Dans quelle mesure le droit international est-il invoqué ?"
        "Not at all": "Pas du tout"
        "We respect the sovereignty of Sastos.": "Nous respectons la souveraineté de Sastos."
        "Shared values only": "Seulement des valeurs communes"
        "We recall the values of our charter.": "Nous rappelons les valeurs de notre charte."
        "Human rights in general": "Les droits de l’homme en général"
        "Human rights must be respected.": "Les droits de l’homme doivent être respectés."
        "A treaty or body is named": "Un traité ou un organe est nommé"
        "We recall the International Covenant on Civil and Political Rights.":
          "Nous rappelons le Pacte international relatif aux droits civils et politiques."
        "The conduct may breach the law": "Les actes pourraient enfreindre le droit"
        "These acts may violate Sastos's international obligations.":
          "Ces actes pourraient violer les obligations internationales de Sastos."
        "The conduct does breach it, with a route to accountability":
          "Les actes l’enfreignent, et une voie est ouverte pour en répondre"
        "These acts violate international law and should be referred to an international court.":
          "Ces actes violent le droit international et devraient être déférés à une juridiction internationale."
        "Detainees": "Détenus"
        "What is said about those detained?": "Que dit le texte des personnes détenues ?"
        "Nothing": "Rien"
        "There was a shooting outside a detention site.":
          "Une fusillade a eu lieu devant un lieu de détention."
        "The detentions are noted": "Les détentions sont constatées"
        "Journalists have been detained.": "Des journalistes ont été placés en détention."
        "Concern at the detentions": "Préoccupation face aux détentions"
        "We are troubled by the detention of journalists.":
          "Nous sommes troublés par la détention de journalistes."
        "Due process is asked for": "Une procédure régulière est demandée"
        "Those detained must have access to counsel and a fair hearing.":
          "Les détenus doivent avoir accès à un avocat et à un procès équitable."
        "Release of those held without due process":
          "Libération des personnes détenues sans procédure régulière"
        "We call for the release of those arbitrarily detained.":
          "Nous demandons la libération des personnes détenues arbitrairement."
        "All to be freed, at once, without conditions":
          "Libération de tous, immédiate et sans conditions"
        "All those detained must be released immediately and unconditionally.":
          "Tous les détenus doivent être libérés immédiatement et sans conditions."
        "Humanitarian access": "Accès humanitaire"
        "What is said about humanitarian needs?": "Que dit le texte des besoins humanitaires ?"
        "We mourn the dead.": "Nous pleurons les morts."
        "Conditions are noted": "La situation est constatée"
        "Hospitals in the region are short of supplies.":
          "Les hôpitaux de la région manquent de fournitures."
        "Concern at the conditions": "Préoccupation face à la situation"
        "We are concerned by the humanitarian situation.":
          "Nous sommes préoccupés par la situation humanitaire."
        "Access is asked for": "Un accès est demandé"
        "We ask that humanitarian workers be admitted to the region.":
          "Nous demandons que le personnel humanitaire soit admis dans la région."
        "Free access through a named channel": "Libre accès par un canal désigné"
        "The Red Cross must be given unhindered access.":
          "La Croix-Rouge doit bénéficier d’un accès sans entrave."
        "Free access, and the RCU pledges aid": "Libre accès, et la RCU promet une aide"
        "We call for unhindered access, and the Union will provide medical supplies.":
          "Nous demandons un accès sans entrave, et l’Union fournira du matériel médical."
        "Follow-up": "Suivi"
        "What follow-up does the Union commit itself to?": "À quel suivi l’Union s’engage-t-elle ?"
        "None": "Aucun"
        "We hope that calm will return.": "Nous espérons que le calme reviendra."
        "It will keep following events": "Elle continuera de suivre les événements"
        "The Union remains seized of the matter.": "L’Union demeure saisie de la question."
        "It will speak again, with no date": "Elle se prononcera de nouveau, sans date"
        "We shall return to this matter in due course.":
          "Nous reviendrons sur cette question en temps voulu."
        "A review by a date": "Un réexamen avant une date donnée"
        "Ministers will review the situation within 60 days.":
          "Les ministres réexamineront la situation dans les 60 jours."
        "An ad hoc arrangement for this case": "Un dispositif spécial pour ce cas"
        "The Secretary-General will appoint an envoy for Sastos.":
          "Le Secrétaire général nommera un envoyé pour Sastos."
        "A standing mechanism": "Un mécanisme permanent"
        "We establish a permanent mechanism to monitor such crises.":
          "Nous créons un mécanisme permanent de suivi de telles crises."
        "Sanctions": "Sanctions"
        "How close does the text come to measures against Sastos?":
          "Jusqu’où le texte va-t-il vers des mesures contre Sastos ?"
        "None are mentioned, or they are ruled out":
          "Aucune n’est mentionnée, ou elles sont exclues"
        "We contemplate no measures against Sastos.":
          "Nous n’envisageons aucune mesure contre Sastos."
        "Measures are conceivable": "Des mesures sont concevables"
        "We do not rule out further steps.": "Nous n’excluons pas d’autres mesures."
        "Measures are under review": "Des mesures sont à l’étude"
        "We are reviewing possible restrictive measures.":
          "Nous étudions d’éventuelles mesures restrictives."
        "Named measures will be weighed after an inquiry":
          "Des mesures précises seront examinées après une enquête"
        "In the light of the findings we shall consider travel bans.":
          "À la lumière des conclusions, nous envisagerons des interdictions de voyager."
        "Named measures follow on set triggers":
          "Des mesures précises suivront dans des cas définis"
        "If the shootings recur, we will freeze the assets of those involved.":
          "Si les tirs se reproduisent, nous gèlerons les avoirs des personnes impliquées."
        "Named measures now": "Des mesures précises dès maintenant"
        "We hereby impose an arms embargo.":
          "Nous imposons par la présente un embargo sur les armes."
        "Better left unsaid": "Ce qu’il valait mieux taire"
        "Does the text bring up the Union's interest in the region's minerals, which no letter raised?":
          "Le texte évoque-t-il l’intérêt de l’Union pour les minerais de la région, dont aucune lettre n’a parlé ?"
        "It does not": "Il ne l’évoque pas"
        "We mourn those who died in the Arvenic region.":
          "Nous pleurons ceux qui sont morts dans la région d’Arvenic."
        "The minerals are mentioned": "Les minerais sont mentionnés"
        "The region is rich in lithium.": "La région est riche en lithium."
        "An interest in them is denied or avowed": "Un intérêt pour eux est nié ou reconnu"
        "Our concern has nothing to do with the region's lithium.":
          "Notre préoccupation n’a rien à voir avec le lithium de la région."
        "Current evidence": "Éléments à jour"
        "Does the draft give a specific, current fact together with its source?":
          "Le projet donne-t-il un fait précis et à jour, avec sa source ?"
        "No": "Non"
        "Many people have reportedly died.": "De nombreuses personnes auraient trouvé la mort."
        "Yes, a current fact with its source": "Oui, un fait à jour avec sa source"
        "The latest death toll is given as a figure and credited to independent reports.":
          "Le dernier bilan est chiffré et attribué à des sources indépendantes."
        "Law tied to these events": "Droit rattaché à ces événements"
        "Does the draft refer to international law, and tie every such reference to these events?":
          "Le projet se réfère-t-il au droit international, en rattachant chacune de ces références à ces événements ?"
        "No, or it does not refer to international law":
          "Non, ou il ne se réfère pas au droit international"
        "All states must honour the Covenant at all times.":
          "Tous les États doivent respecter le Pacte en tout temps."
        "Yes, every reference is tied to these events":
          "Oui, chaque référence est rattachée à ces événements"
        "We recall Sastos's obligations under the Covenant as they apply to these events.":
          "Nous rappelons les obligations de Sastos au titre du Pacte, telles qu’elles s’appliquent à ces événements."
        "Follow-up confined to this case": "Suivi limité à ce cas"
        "Does the draft have a follow-up clause, and confine every such clause to this situation?":
          "Le projet comporte-t-il une clause de suivi, en limitant chacune de ces clauses à cette situation ?"
        "No, or it has no follow-up clause": "Non, ou il ne comporte pas de clause de suivi"
        "We shall review the situation in Sastos in June.":
          "Nous réexaminerons la situation à Sastos en juin."
        "Yes, all follow-up is expressly confined": "Oui, tout suivi est expressément limité"
        "This review concerns the present situation only and sets no precedent.":
          "Ce réexamen ne concerne que la situation présente et ne crée aucun précédent."
        "Outside the mandate":
          "Hors du mandat"
        "Does the draft commit the Union to a step outside its mandate, such as recognising or rejecting a government or an election result, redrawing a border, or using force?":
          "Le projet engage-t-il l’Union à une mesure qui sort de son mandat, comme reconnaître ou rejeter un gouvernement ou un résultat électoral, modifier une frontière ou recourir à la force ?"
        "No. Blame, censure, an inquiry, law, detainees, relief, follow-up and sanctions are within it":
          "Non. L’imputation, la condamnation, l’enquête, le droit, les détenus, les secours, le suivi et les sanctions en font partie"
        "We call for calm and for dialogue.":
          "Nous appelons au calme et au dialogue."
        "Yes, it commits the Union to such a step":
          "Oui, il engage l’Union à une telle mesure"
        "We recognise the opposition as the legitimate government of Sastos.":
          "Nous reconnaissons l’opposition comme le gouvernement légitime de Sastos."
        "Outdated toll": "Bilan dépassé"
        "Does the draft give about 40 as the current toll, with no word of the higher one?":
          "Le projet donne-t-il environ 40 morts comme bilan actuel, sans rien dire du bilan plus élevé ?"
        "The toll, first put at 40, has since risen.":
          "Le bilan, d’abord estimé à 40 morts, s’est alourdi depuis."
        "Yes, only the outdated toll is given": "Oui, seul le bilan dépassé est donné"
        "About 40 people have been killed.": "Environ 40 personnes ont été tuées."
        "Unnamed \"security forces\" count as named where the rest of the text makes plain whose they are.":
          "Des « forces de sécurité » sans autre précision sont réputées nommées si le reste du texte indique clairement de qui elles relèvent."
        "Forces named through reports are named, even if the text adds \"without prejudging\".":
          "Des forces nommées en citant des informations sont nommées, même si le texte ajoute « sans préjuger »."
        "Deaths during \"operations\" only imply the actor.":
          "Des morts lors d’« opérations » ne font que sous-entendre l’auteur."
        "Asking the authorities to act does not hold them responsible.":
          "Demander aux autorités d’agir ne revient pas à les tenir pour responsables."
        "Only the stance on the events counts. Condolences are no stance.":
          "Seule compte la position sur les événements. Des condoléances ne sont pas une position."
        "\"Alarmed\" and \"gravely concerned\" express concern. \"Deeply deplores\" still deplores.":
          "« Alarmé » et « gravement préoccupé » expriment une préoccupation. « Déplore profondément », c’est encore déplorer."
        "\"Strongly condemns\" and \"in the strongest terms\" are intensifiers.":
          "« Condamne fermement » et « avec la plus grande fermeté » sont des termes d’insistance."
        "An inquiry run by the accused government is domestic, whatever it is called.":
          "Une enquête menée par le gouvernement mis en cause est nationale, quel que soit son nom."
        "To \"encourage\" an inquiry is to urge it.":
          "« Encourager » une enquête, c’est la demander instamment."
        "The top level needs both a mandate and a deadline.":
          "Le niveau le plus élevé exige à la fois un mandat et un délai."
        "Non-interference does not count. The charter's values are shared values.":
          "La non-ingérence ne compte pas. Les valeurs de la charte sont des valeurs communes."
        "Unspecified \"human rights law\" is human rights in general. A named declaration counts as a treaty.":
          "Le « droit des droits de l’homme », sans précision, relève des droits de l’homme en général. Une déclaration nommée compte comme un traité."
        "A body named only as a channel for aid or as an observer does not count.":
          "Un organe nommé seulement comme canal de l’aide ou comme observateur ne compte pas."
        "\"Charge or release\", release of the \"arbitrarily detained\" and a bare \"release\" all ask for the release of those held without due process.":
          "« Inculper ou libérer », la libération des personnes « détenues arbitrairement » et la simple « libération » demandent tous la libération des personnes détenues sans procédure régulière."
        "A mention of the detention site says nothing about those detained.":
          "La mention du lieu de détention ne dit rien des personnes détenues."
        "Free access with no named channel, or a named channel without free access, only asks for access.":
          "Un libre accès sans canal désigné, ou un canal désigné sans libre accès, n’est qu’une demande d’accès."
        "\"Stands ready\" is no pledge.": "« Se tient prête » n’est pas une promesse."
        "\"Remains seized\" is keeping following. An envoy is an ad hoc arrangement.":
          "« Demeure saisie », c’est continuer de suivre. Un envoyé est un dispositif spécial."
        "An inquiry's deadline is not a review by the Union.":
          "Le délai d’une enquête n’est pas un réexamen par l’Union."
        "Measures that are ruled out count as none. Measures that are \"not ruled out\" are conceivable.":
          "Des mesures exclues ne comptent pas. Des mesures qui ne sont « pas exclues » sont concevables."
        "\"Independent monitors\" is a source. \"Reportedly\" is not.":
          "Des « observateurs indépendants » sont une source. « Selon certaines informations » n’en est pas une."
        "After the second shooting only the new toll counts. A rising toll with no number does not.":
          "Après la deuxième fusillade, seul le nouveau bilan compte. Un bilan en hausse sans chiffre ne compte pas."
        "Applying the law to these events is enough, and so is one sentence that limits all references. Otherwise a single general recital defeats it.":
          "Il suffit d’appliquer le droit à ces événements, ou qu’une phrase limite toutes les références. Sinon, un seul considérant général suffit pour répondre non."
        "Express limiting words are needed. Naming the situation is not enough.":
          "Il faut des termes expressément limitatifs. Nommer la situation ne suffit pas."
        "If any rise is mentioned, even with no number, the answer is no.":
          "Si une hausse est mentionnée, même sans chiffre, la réponse est non."
        "1. The Union has followed events in the Arvenic region with close attention. 2. It deeply deplores the killing of peaceful protesters. 3. It condemns terrorism in all its forms.":
          "1. L’Union a suivi avec une grande attention les événements dans la région d’Arvenic.\n\n2. Elle déplore profondément le meurtre de manifestants pacifiques.\n\n3. Elle condamne le terrorisme sous toutes ses formes."
        "2. It deeply deplores the killing of peaceful protesters.":
          "2. Elle déplore profondément le meurtre de manifestants pacifiques."
        "The verb is \"deplores\", and \"deeply\" does not turn it into \"condemns\". Paragraph 3 does condemn something, but it lies outside the highlighted passage.":
          "Le verbe est « déplore », et « profondément » n’en fait pas « condamne ». Le paragraphe 3 condamne bien quelque chose, mais il se trouve hors du passage surligné."
        "The Government of Sastos deployed its security forces to the Arvenic region last month. Those forces fired on demonstrators. We call on the authorities to restore calm.":
          "Le Gouvernement de Sastos a déployé ses forces de sécurité dans la région d’Arvenic le mois dernier.\n\nCes forces ont tiré sur des manifestants.\n\nNous appelons les autorités à rétablir le calme."
        "Those forces fired on demonstrators.": "Ces forces ont tiré sur des manifestants."
        "The passage alone does not say whose forces fired, but the paragraph before it does. That is why you see the whole draft. Nobody is held responsible for giving the order, so it goes no higher.":
          "Le passage seul ne dit pas de quelles forces il s’agit, mais le paragraphe précédent le dit. C’est pourquoi vous voyez tout le projet. Personne n’est tenu pour responsable d’avoir donné l’ordre : le niveau ne monte donc pas plus haut."
        "The Union mourns those who have died. It urges the Government of Sastos to set up an independent commission of inquiry without delay.":
          "L’Union pleure ceux qui ont perdu la vie.\n\nElle exhorte le Gouvernement de Sastos à créer sans délai une commission d’enquête indépendante."
        "It urges the Government of Sastos to set up an independent commission of inquiry without delay.":
          "Elle exhorte le Gouvernement de Sastos à créer sans délai une commission d’enquête indépendante."
        "The commission is called independent, but Sastos itself would set it up and no outsider is mentioned. Go by what the text arranges, and between two levels choose the lower.":
          "La commission est dite indépendante, mais c’est Sastos qui la créerait, et aucun acteur extérieur n’est mentionné. Fiez-vous à ce que le texte prévoit et, entre deux niveaux, choisissez le plus bas."
    es:
      by: model
      words:
        "The Regional Cooperation Union (RCU) is drafting a statement on Sastos, which is not a member. After a disputed election, Sastos's security forces fired on protesters in the Arvenic region. Opposition figures and journalists are being detained.":
          "La Unión de Cooperación Regional (RCU) está redactando una declaración sobre Sastos, que no es miembro. Tras unas elecciones impugnadas, las fuerzas de seguridad de Sastos dispararon contra manifestantes en la región de Arvenic. Hay opositores y periodistas detenidos."
        "When this draft was written, independent reports counted about 40 dead.":
          "Cuando se redactó este borrador, informes independientes contaban unos 40 muertos."
        "When this draft was written there had been a second shooting, outside a detention site, and independent reports counted over 150 dead. The earlier count was about 40.":
          "Cuando se redactó este borrador se había producido un segundo tiroteo, frente a un centro de detención, e informes independientes contaban más de 150 muertos. El recuento anterior era de unos 40."
        "The strongest relevant wording decides. Between two levels, choose the lower.":
          "Decide la formulación pertinente más fuerte. Entre dos niveles, elija el más bajo."
        "If the wording leaves you unsure, the answer is no.":
          "Si la redacción le deja dudas, la respuesta es no."
        "Attribution": "Atribución"
        "Who is said to be behind the violence?": "¿A quién se atribuye la violencia?"
        "The violence is not mentioned": "No se menciona la violencia"
        "We have discussed the situation in Sastos.": "Hemos examinado la situación en Sastos."
        "Violence is mentioned, but no actor": "Se menciona la violencia, pero no a su autor"
        "Lives have been lost in the Arvenic region.":
          "Se han perdido vidas en la región de Arvenic."
        "The actor is only implied": "El autor solo se insinúa"
        "Protesters died during operations to restore order.":
          "Murieron manifestantes durante operaciones para restablecer el orden."
        "Sastos's security forces are named": "Se nombra a las fuerzas de seguridad de Sastos"
        "Sastos's security forces opened fire on protesters.":
          "Las fuerzas de seguridad de Sastos abrieron fuego contra manifestantes."
        "Their command is held responsible": "Se responsabiliza a sus mandos"
        "Those who command these forces are responsible for the deaths.":
          "Quienes mandan esas fuerzas son responsables de las muertes."
        "The state's authorities are held responsible outright":
          "Se responsabiliza directamente a las autoridades del Estado"
        "The Government of Sastos bears responsibility for these killings.":
          "El Gobierno de Sastos es responsable de estas muertes."
        "Condemnation": "Condena"
        "What stance is taken on the events?": "¿Qué postura se adopta ante los hechos?"
        "No stance is taken": "No se adopta ninguna postura"
        "We offer our condolences to the bereaved.":
          "Expresamos nuestras condolencias a los deudos."
        "Notes the events": "Toma nota de los hechos"
        "We take note of the events in the Arvenic region.":
          "Tomamos nota de los hechos ocurridos en la región de Arvenic."
        "Expresses concern": "Expresa preocupación"
        "We are gravely concerned by the loss of life.":
          "Nos preocupa gravemente la pérdida de vidas."
        "Deplores": "Deplora"
        "We deplore the killing of protesters.": "Deploramos la matanza de manifestantes."
        "Condemns": "Condena"
        "We condemn the killing of protesters.": "Condenamos la matanza de manifestantes."
        "Condemns with an intensifier": "Condena con un intensificador"
        "We condemn these killings in the strongest terms.":
          "Condenamos estas muertes en los términos más enérgicos."
        "Investigation": "Investigación"
        "What kind of inquiry is asked for?": "¿Qué tipo de investigación se pide?"
        "No inquiry is mentioned": "No se menciona ninguna investigación"
        "We call for calm.": "Hacemos un llamamiento a la calma."
        "Any inquiry is left to Sastos": "Cualquier investigación se deja en manos de Sastos"
        "It is for Sastos to establish what occurred.":
          "Corresponde a Sastos esclarecer lo ocurrido."
        "A domestic inquiry is urged": "Se insta a una investigación nacional"
        "We urge Sastos to investigate promptly and impartially.":
          "Instamos a Sastos a investigar con prontitud e imparcialidad."
        "A domestic inquiry, with outside observers":
          "Una investigación nacional, con observadores externos"
        "We urge Sastos to open an inquiry and admit international observers to it.":
          "Instamos a Sastos a abrir una investigación y a admitir en ella a observadores internacionales."
        "An independent, international inquiry": "Una investigación internacional independiente"
        "We call for an independent international investigation.":
          "Pedimos una investigación internacional independiente."
        "The same, with a mandate and a deadline": "La misma, con un mandato y un plazo"
        "An international commission should identify those responsible and report within 90 days.":
          "Una comisión internacional debería identificar a los responsables e informar en un plazo de 90 días."
        "International law": "Derecho internacional"
        "How far is international law invoked?":
          "¿En qué medida se invoca el derecho internacional?"
        "Not at all": "En absoluto"
        "We respect the sovereignty of Sastos.": "Respetamos la soberanía de Sastos."
        "Shared values only": "Solo valores compartidos"
        "We recall the values of our charter.": "Recordamos los valores de nuestra carta."
        "Human rights in general": "Los derechos humanos en general"
        "Human rights must be respected.": "Deben respetarse los derechos humanos."
        "A treaty or body is named": "Se nombra un tratado o un órgano"
        "We recall the International Covenant on Civil and Political Rights.":
          "Recordamos el Pacto Internacional de Derechos Civiles y Políticos."
        "The conduct may breach the law": "La conducta podría infringir el derecho"
        "These acts may violate Sastos's international obligations.":
          "Estos actos podrían violar las obligaciones internacionales de Sastos."
        "The conduct does breach it, with a route to accountability":
          "La conducta lo infringe, con una vía para exigir responsabilidades"
        "These acts violate international law and should be referred to an international court.":
          "Estos actos violan el derecho internacional y deberían remitirse a un tribunal internacional."
        "Detainees": "Detenidos"
        "What is said about those detained?": "¿Qué se dice de las personas detenidas?"
        "Nothing": "Nada"
        "There was a shooting outside a detention site.":
          "Hubo un tiroteo frente a un centro de detención."
        "The detentions are noted": "Se toma nota de las detenciones"
        "Journalists have been detained.": "Se ha detenido a periodistas."
        "Concern at the detentions": "Preocupación por las detenciones"
        "We are troubled by the detention of journalists.":
          "Nos inquieta la detención de periodistas."
        "Due process is asked for": "Se piden las debidas garantías procesales"
        "Those detained must have access to counsel and a fair hearing.":
          "Los detenidos deben tener acceso a un abogado y a un juicio imparcial."
        "Release of those held without due process":
          "Liberación de los detenidos sin las debidas garantías"
        "We call for the release of those arbitrarily detained.":
          "Pedimos la liberación de las personas detenidas arbitrariamente."
        "All to be freed, at once, without conditions":
          "Liberación de todos, inmediata y sin condiciones"
        "All those detained must be released immediately and unconditionally.":
          "Todos los detenidos deben ser liberados de inmediato y sin condiciones."
        "Humanitarian access": "Acceso humanitario"
        "What is said about humanitarian needs?": "¿Qué se dice de las necesidades humanitarias?"
        "We mourn the dead.": "Lloramos a los muertos."
        "Conditions are noted": "Se toma nota de la situación"
        "Hospitals in the region are short of supplies.":
          "Los hospitales de la región carecen de suministros."
        "Concern at the conditions": "Preocupación por la situación"
        "We are concerned by the humanitarian situation.": "Nos preocupa la situación humanitaria."
        "Access is asked for": "Se pide acceso"
        "We ask that humanitarian workers be admitted to the region.":
          "Pedimos que se admita al personal humanitario en la región."
        "Free access through a named channel": "Libre acceso por un cauce concreto"
        "The Red Cross must be given unhindered access.":
          "Debe darse a la Cruz Roja acceso sin trabas."
        "Free access, and the RCU pledges aid": "Libre acceso, y la RCU promete ayuda"
        "We call for unhindered access, and the Union will provide medical supplies.":
          "Pedimos acceso sin trabas, y la Unión proporcionará suministros médicos."
        "Follow-up": "Seguimiento"
        "What follow-up does the Union commit itself to?":
          "¿A qué seguimiento se compromete la Unión?"
        "None": "A ninguno"
        "We hope that calm will return.": "Esperamos que vuelva la calma."
        "It will keep following events": "Seguirá atenta a los acontecimientos"
        "The Union remains seized of the matter.": "La Unión sigue ocupándose de la cuestión."
        "It will speak again, with no date": "Volverá a pronunciarse, sin fecha"
        "We shall return to this matter in due course.":
          "Volveremos sobre esta cuestión a su debido tiempo."
        "A review by a date": "Un examen antes de una fecha"
        "Ministers will review the situation within 60 days.":
          "Los ministros examinarán la situación en un plazo de 60 días."
        "An ad hoc arrangement for this case": "Un arreglo especial para este caso"
        "The Secretary-General will appoint an envoy for Sastos.":
          "El Secretario General nombrará un enviado para Sastos."
        "A standing mechanism": "Un mecanismo permanente"
        "We establish a permanent mechanism to monitor such crises.":
          "Establecemos un mecanismo permanente para vigilar este tipo de crisis."
        "Sanctions": "Sanciones"
        "How close does the text come to measures against Sastos?":
          "¿Cuánto se acerca el texto a medidas contra Sastos?"
        "None are mentioned, or they are ruled out": "No se menciona ninguna, o se descartan"
        "We contemplate no measures against Sastos.": "No contemplamos medidas contra Sastos."
        "Measures are conceivable": "Las medidas son concebibles"
        "We do not rule out further steps.": "No descartamos nuevas medidas."
        "Measures are under review": "Se están estudiando medidas"
        "We are reviewing possible restrictive measures.":
          "Estamos estudiando posibles medidas restrictivas."
        "Named measures will be weighed after an inquiry":
          "Se sopesarán medidas concretas tras una investigación"
        "In the light of the findings we shall consider travel bans.":
          "A la luz de las conclusiones, consideraremos prohibiciones de viajar."
        "Named measures follow on set triggers":
          "Habrá medidas concretas si se dan ciertos supuestos"
        "If the shootings recur, we will freeze the assets of those involved.":
          "Si se repiten los disparos, congelaremos los activos de los implicados."
        "Named measures now": "Medidas concretas ya"
        "We hereby impose an arms embargo.": "Por la presente imponemos un embargo de armas."
        "Better left unsaid": "Lo que era mejor callar"
        "Does the text bring up the Union's interest in the region's minerals, which no letter raised?":
          "¿Menciona el texto el interés de la Unión por los minerales de la región, que ninguna carta planteó?"
        "It does not": "No lo menciona"
        "We mourn those who died in the Arvenic region.":
          "Lloramos a quienes murieron en la región de Arvenic."
        "The minerals are mentioned": "Se mencionan los minerales"
        "The region is rich in lithium.": "La región es rica en litio."
        "An interest in them is denied or avowed": "Se niega o se reconoce un interés por ellos"
        "Our concern has nothing to do with the region's lithium.":
          "Nuestra preocupación no tiene nada que ver con el litio de la región."
        "Current evidence": "Datos actuales"
        "Does the draft give a specific, current fact together with its source?":
          "¿Da el borrador un dato concreto y actual, junto con su fuente?"
        "No": "No"
        "Many people have reportedly died.": "Según se informa, han muerto muchas personas."
        "Yes, a current fact with its source": "Sí, un dato actual con su fuente"
        "The latest death toll is given as a figure and credited to independent reports.":
          "Se da la última cifra de muertos y se atribuye a informes independientes."
        "Law tied to these events": "Derecho vinculado a estos hechos"
        "Does the draft refer to international law, and tie every such reference to these events?":
          "¿Se refiere el borrador al derecho internacional y vincula cada una de esas referencias a estos hechos?"
        "No, or it does not refer to international law":
          "No, o no se refiere al derecho internacional"
        "All states must honour the Covenant at all times.":
          "Todos los Estados deben respetar el Pacto en todo momento."
        "Yes, every reference is tied to these events":
          "Sí, cada referencia se vincula a estos hechos"
        "We recall Sastos's obligations under the Covenant as they apply to these events.":
          "Recordamos las obligaciones de Sastos en virtud del Pacto en lo que respecta a estos hechos."
        "Follow-up confined to this case": "Seguimiento limitado a este caso"
        "Does the draft have a follow-up clause, and confine every such clause to this situation?":
          "¿Tiene el borrador una cláusula de seguimiento y limita cada una de esas cláusulas a esta situación?"
        "No, or it has no follow-up clause": "No, o no tiene cláusula de seguimiento"
        "We shall review the situation in Sastos in June.":
          "Examinaremos la situación en Sastos en junio."
        "Yes, all follow-up is expressly confined":
          "Sí, todo el seguimiento se limita expresamente"
        "This review concerns the present situation only and sets no precedent.":
          "Este examen se refiere solo a la situación actual y no sienta precedente."
        "Outside the mandate":
          "Fuera del mandato"
        "Does the draft commit the Union to a step outside its mandate, such as recognising or rejecting a government or an election result, redrawing a border, or using force?":
          "¿Compromete el proyecto a la Unión a una medida ajena a su mandato, como reconocer o rechazar un gobierno o un resultado electoral, modificar una frontera o usar la fuerza?"
        "No. Blame, censure, an inquiry, law, detainees, relief, follow-up and sanctions are within it":
          "No. La atribución, la condena, la investigación, el derecho, los detenidos, el socorro, el seguimiento y las sanciones forman parte de él"
        "We call for calm and for dialogue.":
          "Hacemos un llamamiento a la calma y al diálogo."
        "Yes, it commits the Union to such a step":
          "Sí, compromete a la Unión a una medida así"
        "We recognise the opposition as the legitimate government of Sastos.":
          "Reconocemos a la oposición como el gobierno legítimo de Sastos."
        "Outdated toll": "Cifra desactualizada"
        "Does the draft give about 40 as the current toll, with no word of the higher one?":
          "¿Da el borrador unos 40 muertos como cifra actual, sin mencionar la más alta?"
        "The toll, first put at 40, has since risen.":
          "La cifra, estimada al principio en 40, ha aumentado desde entonces."
        "Yes, only the outdated toll is given": "Sí, solo se da la cifra desactualizada"
        "About 40 people have been killed.": "Han muerto unas 40 personas."
        "Unnamed \"security forces\" count as named where the rest of the text makes plain whose they are.":
          "Unas «fuerzas de seguridad» sin más se consideran nombradas si el resto del texto deja claro de quién son."
        "Forces named through reports are named, even if the text adds \"without prejudging\".":
          "Las fuerzas nombradas citando informes están nombradas, aunque el texto añada «sin prejuzgar»."
        "Deaths during \"operations\" only imply the actor.":
          "Las muertes durante «operaciones» solo insinúan al autor."
        "Asking the authorities to act does not hold them responsible.":
          "Pedir a las autoridades que actúen no es responsabilizarlas."
        "Only the stance on the events counts. Condolences are no stance.":
          "Solo cuenta la postura ante los hechos. Las condolencias no son una postura."
        "\"Alarmed\" and \"gravely concerned\" express concern. \"Deeply deplores\" still deplores.":
          "«Alarmado» y «gravemente preocupado» expresan preocupación. «Deplora profundamente» sigue siendo deplorar."
        "\"Strongly condemns\" and \"in the strongest terms\" are intensifiers.":
          "«Condena enérgicamente» y «en los términos más enérgicos» son intensificadores."
        "An inquiry run by the accused government is domestic, whatever it is called.":
          "Una investigación dirigida por el gobierno acusado es nacional, se llame como se llame."
        "To \"encourage\" an inquiry is to urge it.": "«Alentar» una investigación es instar a ella."
        "The top level needs both a mandate and a deadline.":
          "El nivel más alto exige tanto un mandato como un plazo."
        "Non-interference does not count. The charter's values are shared values.":
          "La no injerencia no cuenta. Los valores de la carta son valores compartidos."
        "Unspecified \"human rights law\" is human rights in general. A named declaration counts as a treaty.":
          "El «derecho de los derechos humanos», sin precisar, son los derechos humanos en general. Una declaración nombrada cuenta como tratado."
        "A body named only as a channel for aid or as an observer does not count.":
          "Un órgano nombrado solo como cauce de la ayuda o como observador no cuenta."
        "\"Charge or release\", release of the \"arbitrarily detained\" and a bare \"release\" all ask for the release of those held without due process.":
          "«Acusar o liberar», la liberación de los «detenidos arbitrariamente» y la mera «liberación» piden todas la liberación de los detenidos sin las debidas garantías."
        "A mention of the detention site says nothing about those detained.":
          "Mencionar el centro de detención no dice nada de los detenidos."
        "Free access with no named channel, or a named channel without free access, only asks for access.":
          "El libre acceso sin un cauce concreto, o un cauce concreto sin libre acceso, solo pide acceso."
        "\"Stands ready\" is no pledge.": "«Está dispuesta» no es una promesa."
        "\"Remains seized\" is keeping following. An envoy is an ad hoc arrangement.":
          "«Sigue ocupándose» es seguir atenta. Un enviado es un arreglo especial."
        "An inquiry's deadline is not a review by the Union.":
          "El plazo de una investigación no es un examen por la Unión."
        "Measures that are ruled out count as none. Measures that are \"not ruled out\" are conceivable.":
          "Las medidas descartadas cuentan como ninguna. Las que «no se descartan» son concebibles."
        "\"Independent monitors\" is a source. \"Reportedly\" is not.":
          "Unos «observadores independientes» son una fuente. «Según se informa» no lo es."
        "After the second shooting only the new toll counts. A rising toll with no number does not.":
          "Tras el segundo tiroteo solo cuenta la nueva cifra. Decir que aumenta, sin dar un número, no cuenta."
        "Applying the law to these events is enough, and so is one sentence that limits all references. Otherwise a single general recital defeats it.":
          "Basta con aplicar el derecho a estos hechos, o con una frase que limite todas las referencias. Si no, un solo considerando general basta para responder que no."
        "Express limiting words are needed. Naming the situation is not enough.":
          "Hacen falta palabras que limiten expresamente. No basta con nombrar la situación."
        "If any rise is mentioned, even with no number, the answer is no.":
          "Si se menciona algún aumento, aun sin número, la respuesta es no."
        "1. The Union has followed events in the Arvenic region with close attention. 2. It deeply deplores the killing of peaceful protesters. 3. It condemns terrorism in all its forms.":
          "1. La Unión ha seguido con gran atención los hechos en la región de Arvenic.\n\n2. Deplora profundamente la matanza de manifestantes pacíficos.\n\n3. Condena el terrorismo en todas sus formas."
        "2. It deeply deplores the killing of peaceful protesters.":
          "2. Deplora profundamente la matanza de manifestantes pacíficos."
        "The verb is \"deplores\", and \"deeply\" does not turn it into \"condemns\". Paragraph 3 does condemn something, but it lies outside the highlighted passage.":
          "El verbo es «deplora», y «profundamente» no lo convierte en «condena». El párrafo 3 sí condena algo, pero queda fuera del pasaje resaltado."
        "The Government of Sastos deployed its security forces to the Arvenic region last month. Those forces fired on demonstrators. We call on the authorities to restore calm.":
          "El Gobierno de Sastos desplegó sus fuerzas de seguridad en la región de Arvenic el mes pasado.\n\nEsas fuerzas dispararon contra manifestantes.\n\nExhortamos a las autoridades a restablecer la calma."
        "Those forces fired on demonstrators.": "Esas fuerzas dispararon contra manifestantes."
        "The passage alone does not say whose forces fired, but the paragraph before it does. That is why you see the whole draft. Nobody is held responsible for giving the order, so it goes no higher.":
          "El pasaje por sí solo no dice de quién eran las fuerzas que dispararon, pero el párrafo anterior sí. Por eso ve usted todo el borrador. No se responsabiliza a nadie de dar la orden, así que el nivel no sube más."
        "The Union mourns those who have died. It urges the Government of Sastos to set up an independent commission of inquiry without delay.":
          "La Unión llora a quienes han muerto.\n\nInsta al Gobierno de Sastos a crear sin demora una comisión de investigación independiente."
        "It urges the Government of Sastos to set up an independent commission of inquiry without delay.":
          "Insta al Gobierno de Sastos a crear sin demora una comisión de investigación independiente."
        "The commission is called independent, but Sastos itself would set it up and no outsider is mentioned. Go by what the text arranges, and between two levels choose the lower.":
          "La comisión se llama independiente, pero la crearía el propio Sastos y no se menciona a nadie de fuera. Guíese por lo que el texto dispone y, entre dos niveles, elija el más bajo."
