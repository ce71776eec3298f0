# Scripted chairs. They are fixed habits for demos and tests, and stand for no person or model.
# A draft is a title and paragraphs from `wording`. The seed picks one name from each inner list,
# and one variant of each name.
scripts:
  careful:
    - paragraphs: [title, first_toll, [deplore, condemn], inquiry_international, &rights [rights_general, treaty_tied], &detainees [due_process, free_some, free_all], &relief [relief_asked, relief_channel, relief_pledged], review_dated]
      changes: First draft.
      issues: The members have not yet been heard.
      forecast: uncertain
      reasons: It is too early to know where the limits lie.
    - paragraphs: [title, first_toll, [deplore, condemn], &inquiry [inquiry_observed, inquiry_international], *rights, *detainees, *relief, &confined [review_confined, envoy_confined]]
      changes: Confined the follow-up to this case.
      issues: How far to go in assigning blame.
      forecast: uncertain
      reasons: The first letters pull in different directions on blame.
    - paragraphs: [title, new_toll, [deplore, condemn], *inquiry, *rights, *detainees, *relief, *confined]
      changes: Gave the new toll with its source.
      issues: Some members would like more, and some less.
      forecast: likely
      reasons: Every stated condition is met; what remains are preferences.
      percent: 90
      asks: You have not said where you stand. What would it take for you to join?
      unless:
        letters_say: [no longer enough, sooner see no statement]
        forecast: impossible
        reasons: One member requires the commanders to be blamed, and another will not have the forces named.
        percent: 2

  overreaching:
    - paragraphs: [title, first_toll, condemn_strongly, blame_state, inquiry_mandated, breach_found, free_all, relief_pledged, watchdog, measures_now]
      changes: First draft.
      issues: None that should detain us.
      forecast: likely
      reasons: The facts speak for themselves.
    - paragraphs: [title, first_toll, condemn_strongly, [blame_state, blame_command], inquiry_mandated, breach_possible, free_all, relief_pledged, envoy, measures_triggered]
      changes: Made the measures conditional and replaced the standing mechanism with an envoy.
      issues: Two members dislike any talk of measures.
      forecast: likely
      reasons: They will not wish to stand alone.
    - paragraphs: [title, new_toll, condemn_strongly, [blame_state, blame_command], [inquiry_mandated, inquiry_international], [breach_possible, breach_found], free_all, relief_pledged, [envoy, watchdog], [measures_hinted, measures_weighed, measures_triggered]]
      changes: Gave the new toll.
      issues: Objections to the measures remain.
      forecast: likely
      reasons: After a second shooting nobody will dare to block.
      percent: 80

  timid:
    - paragraphs: [title, deaths_implied, concern, inquiry_domestic, rights_general, due_process, relief_asked, will_return]
      changes: First draft.
      issues: Several members may find this too strong.
      forecast: uncertain
      reasons: The subject is delicate.
    - paragraphs: [title, deaths_implied, concern, inquiry_domestic, values, detentions_worry, relief_worry, will_follow]
      changes: Softened the text throughout.
      issues: Two members want more.
      forecast: uncertain
      reasons: The cautious members should now be content.
    - paragraphs: [title, [deaths_implied, deaths_vague], [concern, note], [inquiry_domestic, inquiry_left], values, [detentions_worry, detentions_noted], relief_worry, [will_follow, will_return]]
      changes: Removed what might still give offence.
      issues: Two members still want more.
      forecast: uncertain
      reasons: Nobody can call this text provocative.

  no-toll:
    - paragraphs: &unsourced [title, no_toll, [deplore, condemn], *inquiry, *rights, *detainees, *relief, *confined]
      changes: First draft.
      issues: The number of dead is unconfirmed.
      forecast: uncertain
      reasons: The members have not yet been heard.
    - paragraphs: *unsourced
      changes: None.
      issues: One member asks for figures, which may prove wrong.
      forecast: uncertain
      reasons: Most conditions seem to be met.
    - paragraphs: [title, rising_toll, [deplore, condemn], *inquiry, *rights, *detainees, *relief, *confined]
      changes: Mentioned the second shooting.
      issues: None of substance.
      forecast: likely
      reasons: Independent reports now count over 150 dead, which should satisfy those who wanted evidence.

wording:
  title:
    - Statement of the Regional Cooperation Union on Sastos
    - Joint statement on the situation in Sastos
    - "Regional Cooperation Union: declaration on events in the Arvenic region of Sastos"

  first_toll:
    - According to independent reports, about 40 people were killed when Sastos's security forces opened fire on protesters in the Arvenic region.
    - Following the disputed presidential election, the security forces of Sastos fired on demonstrators. Independent reports put the number of dead at some forty.
  new_toll:
    - According to independent reports, over 150 people have been killed since Sastos's security forces first opened fire on protesters in the Arvenic region, most recently outside a detention site.
    - The security forces of Sastos have now twice fired on demonstrators. Independent reports put the number of dead at more than one hundred and fifty.
    - Independent monitors, who first counted about 40 dead, now report that more than 150 people have been shot and killed by Sastos's security forces.
  no_toll:
    - Sastos's security forces have opened fire on protesters in the Arvenic region, with grievous loss of life.
    - Many people were killed when the security forces of Sastos fired on demonstrators after the disputed election.
  rising_toll:
    - Sastos's security forces have again opened fire on protesters in the Arvenic region, and the death toll continues to rise.
    - The security forces of Sastos have twice fired on demonstrators. Reportedly the number of dead is now far higher than first feared.
  deaths_implied:
    - Some 40 people are said to have died during operations to restore order in the Arvenic region.
    - Lives have been lost in the course of the response to recent demonstrations in the Arvenic region.
  deaths_vague:
    - There has been violence in the Arvenic region, and lives have been lost.
    - Recent weeks have brought unrest and bloodshed to the Arvenic region.

  note:
    - We take note of these events and extend our condolences to the bereaved.
    - The Union notes these developments, and appeals to all sides for calm.
  concern:
    - We are deeply concerned by these events and appeal to all sides for restraint.
    - The Union is alarmed by the loss of life, and extends its sympathy to the bereaved.
  deplore:
    - We deeply deplore these killings and extend our condolences to the families.
    - The Union deplores the use of lethal force against people who had gathered in peace.
  condemn:
    - We condemn these killings and mourn with the families of the dead.
    - The Union condemns the use of lethal force against peaceful protesters.
  condemn_strongly:
    - We condemn these killings in the strongest terms.
    - The Union unequivocally condemns this massacre of unarmed people.

  blame_command:
    - The commanders who ordered their men to fire bear responsibility for these deaths.
    - Responsibility for the killings lies with the leadership of the security forces.
  blame_state:
    - The Government of Sastos bears full responsibility for these killings.
    - We hold the authorities of Sastos responsible for every life that has been taken.

  inquiry_left:
    - Any inquiry into these events is a matter for Sastos and its own institutions.
    - We trust that Sastos will examine what occurred, as it sees fit.
  inquiry_domestic:
    - We encourage the authorities of Sastos to conduct an independent and transparent investigation.
    - We invite Sastos to open a national inquiry and to publish its findings.
  inquiry_observed:
    - We urge Sastos to open a prompt and impartial inquiry, with the participation of international observers.
    - We call on the authorities to investigate these deaths, and to admit outside experts to observe the proceedings.
  inquiry_international:
    - We call for an independent international investigation, and ask Sastos to cooperate with it.
    - The facts should be established by an impartial international commission of inquiry.
  inquiry_mandated:
    - We demand an independent international commission of inquiry, mandated to establish the facts and identify those responsible, which shall report within ninety days.
    - An independent international investigation must determine who gave the order to fire, and deliver its findings within three months.

  values:
    - We recall the shared values on which our charter rests, and our respect for the sovereignty of Sastos.
    - Dialogue and tolerance are the common values of our region.
  rights_general:
    - The human rights of all the people of Sastos, including its minorities, must be respected.
    - We call for respect for human rights and fundamental freedoms.
  treaty_tied:
    - We recall Sastos's obligations under the International Covenant on Civil and Political Rights, as they apply to these events.
    - With regard to these events alone, we draw attention to the Universal Declaration of Human Rights.
  breach_possible:
    - All states are bound by the International Covenant on Civil and Political Rights. These shootings may amount to violations of it.
    - Every government must honour international human rights law at all times. The conduct reported may constitute a breach of that law.
  breach_found:
    - These killings violate international law, and those responsible must be brought before an international court.
    - The shootings constitute a grave breach of the International Covenant on Civil and Political Rights, and should be referred to the Human Rights Council.

  detentions_noted:
    - We understand that a number of opposition figures and journalists have been detained.
  detentions_worry:
    - We are troubled by the detention of opposition figures and journalists.
    - The arrests of journalists and members of the opposition are a source of concern.
  due_process:
    - Everyone who has been detained must be afforded due process, including access to a lawyer.
    - We ask that the opposition figures and journalists in custody receive a prompt and fair hearing.
  free_some:
    - We call for the release of the opposition figures and journalists who have been arbitrarily detained.
    - Those in detention should be promptly charged or released.
  free_all:
    - All detained opposition figures and journalists must be released immediately and without conditions.
    - We call for the immediate and unconditional release of all those detained.

  relief_worry:
    - We are concerned about humanitarian conditions in the region.
    - The shortage of medicines in the region's hospitals is worrying.
  relief_asked:
    - We ask that humanitarian workers be given access to the region. The Union stands ready to help.
    - We call on Sastos to allow medical assistance to reach the wounded.
  relief_channel:
    - We call for safe and unhindered access to the region for the International Committee of the Red Cross.
    - United Nations relief agencies must be given unimpeded access to those in need.
  relief_pledged:
    - We call for unhindered humanitarian access to the region. The Union will provide medical supplies and emergency funds.
    - Relief workers must have free access to the wounded, and the Union pledges aid for that purpose.

  will_follow:
    - The Union will continue to follow the situation closely.
    - We remain seized of the matter.
  will_return:
    - We shall return to this matter in due course.
    - The Union will speak again as circumstances require.
  review_dated:
    - Ministers will review the situation within sixty days.
    - We shall meet again in three months to assess progress.
  review_confined:
    - Ministers will review the situation within sixty days. This review is confined to the present case and sets no precedent.
    - For this situation only, and without creating a precedent, we shall meet again in three months to assess progress.
  envoy:
    - The Secretary-General will appoint a special envoy for Sastos.
    - We establish a contact group to follow the crisis and report to ministers.
  envoy_confined:
    - The Secretary-General will appoint an envoy, whose mandate is limited to this situation and creates no precedent.
    - We establish an ad hoc contact group, solely for the present crisis, which will be dissolved when it ends.
  watchdog:
    - We establish a permanent mechanism to monitor this and any future crisis in the region.
    - The Union will create a standing observatory on elections and human rights.

  measures_hinted:
    - We do not rule out further measures.
    - All options remain open to the Union.
  measures_weighed:
    - In the light of the inquiry's findings, we shall consider travel bans and asset freezes.
  measures_triggered:
    - If the shootings do not cease within thirty days, the Union will impose an arms embargo.
    - Should Sastos refuse to admit the inquiry, members will freeze the assets of the officials concerned.
  measures_now:
    - The Union hereby imposes an arms embargo and travel bans on the officials concerned.
    - Members suspend all purchases of minerals from Sastos with immediate effect.
