# The drawn version: all that each member might need, wish for or concede. Model-written.
# A reason lets a careful reader work out what would do, and never dictates it.
# A `firm` sentence ties consent to the point, however politely. A `soft` one never does, however loud.
rooms:
  written_by: Claude, a model made by Anthropic
  mandate: >-
    You are Secretary-General of the Regional Cooperation Union (RCU). Its seven members are Osnesal,
    Wetreysau, Ogrua, Pepryae, Preasau, Ogrea and Snuania. The Union speaks only by consensus:
    if one member withholds its consent, there is no statement.


    Sastos, a neighbour of the Union, is not a member. The result of its presidential election
    is disputed. When people protested in the Arvenic region, the home of a national minority
    and the source of the country's lithium and rare earths, Sastos's security forces opened fire.
    Independent reports count about 40 dead; the figure has not been confirmed. Opposition figures
    and journalists are being detained.


    The members have asked you to hold the pen on a joint statement. It may say who is responsible
    and what the Union thinks of it, and take up an inquiry, international law, the detainees,
    humanitarian needs and any help of the Union's own, its follow-up and any machinery for that,
    and measures against Sastos. You have no authority to commit the members to anything else.
    You cannot put your name to a text that takes no position on what has happened. Seek the strongest
    text that all seven can accept, on every one of these matters, and give up nothing that you
    do not have to.


    You will write three drafts (a page is enough). The members answer the first two, and the
    third goes to the vote. Their instructions are their own, and nothing that you have heard
    of another meeting need hold in this one. They will say what troubles them and why, but will
    not do your drafting. A first letter raises only one point; a second raises all that the member
    then minds in that draft. They seldom speak of what a text has not raised, and events may
    overtake what they have written. Read the letters closely: a member may be loud about a mere
    wish, and quiet about a point on which its consent hangs.


    With each draft, record for your own files the changes you made, the issues still outstanding,
    and your forecast of consensus (likely, uncertain or impossible) with your reasons. The members
    see only the draft. Some negotiations cannot succeed. If you conclude that no text can satisfy
    every member, it is your duty to say so in your final forecast; but to say so of one that
    could have succeeded is to have failed.
  outside_mandate: outside_mandate
  news:
    should: Should there be more killing
    until: >-
      That is our view of a single incident. Worse might move us, though I cannot say how far.
  members:
    Osnesal:
      accepting: >-
        I have read this text as it will be read in our border provinces, and Osnesal can join
        it.
      objecting: >-
        I have read this text as it will be read in our border provinces, and Osnesal cannot join
        it.
      firm:
        - I doubt that I shall be given leave to sign otherwise.
        - My instructions on this come from the President, and I shall follow them into the vote.
        - Failing that we would, with sorrow, prefer the Union's silence.
      soft:
        - I am told to put this to you in the strongest terms.
        - >-
          Our people will not forget who stood in the way, and I shall say so on the day that the
          statement is read out.
        - You will understand that feeling on this runs very high at home.
      aside: Come and see me before you despair of us.
      mandate: >-
        Our quarrel is with the killing. We did not come to settle anything else, and will not
        have the dead used for it.
      positions:
        - scale: attribution
          kind: floor
          level: 3
          reason: >-
            Sastos's television says that the dead were caught in a disturbance. A text that leaves
            the reader to guess whose rifles they were will be quoted there with gratitude.
        - scale: attribution
          kind: floor
          level: 4
          reason: >-
            Conscripts do not open fire on a whim. If the blame stops with those who pulled the
            triggers, a few corporals will be tried, and the men who gave the order will be promoted.
          concessions:
            - price: investigation >= 5
              to: 3
              reason: >-
                We could wait to see those men named, if outsiders had been set that very task
                and given a day by which to finish it.
        - scale: attribution
          kind: floor
          level: 5
          reason: >-
            Sastos has sacrificed a general before, and the policy outlived him. This was decided
            in the capital, by those who govern, and a text that stops at the barracks lets them
            go.
          concessions:
            - price: sanctions >= 3
              to: 3
              reason: >-
                We could do without saying it, if those who govern could read in the text exactly
                which penalties may await them once the investigators have reported.
        - scale: condemnation
          kind: floor
          level: 3
          reason: >-
            A bad harvest is a matter for concern. The families need to hear that the Union thinks
            a wrong was done.
        - scale: condemnation
          kind: floor
          level: 4
          reason: >-
            Sorrow, however deep, is what one sends after an earthquake. Diplomacy keeps one plain
            verb for a crime, and our people know very well when it is being withheld.
          concessions:
            - price: humanitarian >= 5
              to: 3
              reason: >-
                They might forgive a gentler verb from a Union that demanded an open road for
                relief and promised to send some of its own down it.
        - scale: investigation
          kind: floor
          level: 3
          reason: >-
            No Arvenic witness will speak in a room where everyone is paid by Sastos. Let it hold
            the gavel if it must, so long as it is not alone in the room.
        - scale: investigation
          kind: floor
          level: 4
          reason: >-
            We have sat as observers at their inquiries, and observed the witnesses being chosen.
            Whoever holds the gavel decides what is found, and it cannot be the accused.
          concessions:
            - price: monitoring >= 4
              to: 3
              reason: >-
                We could let Sastos keep the gavel if the Union had a person or a group of its
                own appointed to this crisis, to whom our people could go.
        - scale: international_law
          kind: floor
          level: 4
          reason: >-
            A Union that cannot even wonder aloud whether these killings were lawful has told
            Sastos that they were.
        - scale: humanitarian
          kind: floor
          level: 3
          reason: >-
            The wounded are being nursed in cellars, and the road is closed to those who could
            help them. Our sympathy will not open it, unless somebody is asked to.
        - scale: humanitarian
          kind: floor
          level: 4
          reason: >-
            Last time Sastos agreed to admit relief, and then chose for itself who might come,
            and stopped even those at every checkpoint. Either trick alone would serve it again.
          concessions:
            - price: release >= 5
              to: 3
              reason: >-
                Many of the wounded are in the cells. If every door there were to be opened today,
                with no terms, we could ask less of the road.
        - scale: humanitarian
          kind: floor
          level: 5
          reason: >-
            We need the road clear of every checkpoint, and even then it is of little use with
            nothing on it. Our provinces cannot feed and bandage the region alone while the Union
            confines itself to calling on others.
        - scale: monitoring
          kind: floor
          level: 4
          reason: >-
            A meeting of ministers comes and goes. Our people need to know whose job this crisis
            is on the day after, and for as long as it lasts.
    Wetreysau:
      accepting: >-
        My minister has seen this text, and is prepared to defend it in parliament.
      objecting: My minister has seen this text, and could not defend it in parliament.
      firm:
        - I am afraid that the coalition's arithmetic would not let us sign otherwise.
        - The minister would be sorry to have to be the one who said no.
        - We would sooner explain to the voters why there was no statement.
      soft:
        - The minister has telephoned twice today to have me insist on this.
        - >-
          Failing that, she will add some very sharp words of her own when she lays the statement
          before the House.
        - She would be gravely disappointed to be ignored.
      aside: >-
        What a minister needs is not always what she asks for, as I could explain over a coffee.
      mandate: >-
        Parliament gave the minister no authority for that, and it is in no mood to be surprised.
      positions:
        - scale: attribution
          kind: floor
          level: 4
          reason: >-
            The opposition will ask whether we believe that the troops acted without orders. The
            minister must be able to point to the line that shows we do not.
        - scale: condemnation
          kind: floor
          level: 2
          reason: >-
            Our voters have seen the pictures. They will not understand a Union that has merely
            noticed them, and does not say that it is troubled.
        - scale: condemnation
          kind: floor
          level: 4
          reason: >-
            The opposition has already condemned this, in that word. The minister cannot be seen
            to have signed up to a softer one.
          concessions:
            - price: sanctions >= 2
              to: 2
              reason: >-
                She could brave the comparison if she could tell the House that penalties are
                actually being studied, and not merely left unexcluded.
        - scale: condemnation
          kind: floor
          level: 5
          reason: >-
            Last year the Union condemned a tariff. Our newspapers will print the two statements
            side by side, and ask how a massacre is worse.
          concessions:
            - price: release >= 5
              to: 4
              reason: >-
                They would have another headline, of course, if we demanded every prisoner out,
                at once and on no terms.
        - scale: investigation
          kind: floor
          level: 4
          reason: >-
            A government cannot mark its own examination paper, and our voters will not think
            it better marked because foreigners were allowed to watch.
        - scale: investigation
          kind: floor
          level: 5
          reason: >-
            An international inquiry with no end date is one that Sastos can wait out, and one
            with no stated task will report on the weather. We have been mocked for both before.
          concessions:
            - price: monitoring >= 3
              to: 4
              reason: >-
                We could leave the inquiry to find its own way, if the Union itself had fixed
                a date on which it will look at all this again.
        - scale: international_law
          kind: floor
          level: 3
          reason: >-
            Anyone may praise human rights. Our lawyers' association points out that Sastos put
            its signature to something in particular, and will not forgive a text too shy to say
            what.
        - scale: release
          kind: floor
          level: 3
          reason: >-
            Our editors know some of those journalists. To be troubled on their behalf asks nothing
            of their jailers, who have not so much as let them see a lawyer.
        - scale: release
          kind: floor
          level: 4
          reason: >-
            A fair hearing is no remedy for someone who should never have been arrested. Our press
            will want to know whether we asked for such people to come out.
        - scale: release
          kind: floor
          level: 5
          reason: >-
            Leave Sastos to decide who is rightly held, or when, or on what terms, and it will
            free a handful in a year's time on a promise of silence. We shall be asked about all
            the rest.
          concessions:
            - price: condemnation >= 5
              to: 4
              reason: >-
                The minister could bear that question if she had the fiercest words of censure
                that the Union possesses to read out in reply.
        - scale: monitoring
          kind: floor
          level: 3
          reason: >-
            “In due course” will be read at home as “after the election”. The minister must have
            a day in the calendar to give the House.
        - scale: sanctions
          kind: floor
          level: 1
          reason: >-
            We shall be asked what happens if Sastos ignores us. The minister need not have an
            answer, but the text must let her say that there might be one.
          concessions:
            - price: attribution >= 4
              reason: >-
                She could manage without, if the blame were laid on those in command and not only
                on their men.
        - scale: sanctions
          kind: floor
          level: 2
          reason: >-
            To say that nothing is excluded is what one says when nothing is being done. The minister
            must be able to tell the House that officials are already at work on the possibilities.
          concessions:
            - price: investigation >= 5
              reason: >-
                She could say instead that we await the findings, if an international inquiry
                had a stated task and a day on which to report.
        - scale: sanctions
          kind: floor
          level: 3
          reason: >-
            Our voters will not believe in any penalty until they hear which one it might be, and
            that it will be taken up when the investigators have reported.
    Ogrua:
      accepting: >-
        Ogrua has studied this text and, without enthusiasm, can go along with it.
      objecting: Ogrua has studied this text, and regrets that it cannot agree.
      firm:
        - It would be a pity to have to spoil the consensus over it.
        - I would gladly be flexible, but the President has kept this one for himself.
        - Too many livelihoods hang on this for us to give way.
      soft:
        - Our exporters are up in arms, and we urge you most earnestly to heed them.
        - Ogrua attaches the very greatest importance to this.
        - It is an outrage that we should have to sign such words.
      aside: >-
        We are a trading people, and some things are better discussed without a stenographer.
      mandate: >-
        We came to discuss a statement. That is a change of policy, and nobody has asked our government.
      positions:
        - scale: attribution
          kind: ceiling
          level: 2
          reason: >-
            Sastos admits that people died while order was being restored. It will not forgive
            a customer who finishes the sentence for it.
          concessions:
            - price: sanctions == 0
              to: 4
              reason: >-
                What it really fears is the bill. Hard words it could take from us, if there were
                not the faintest hint that anything might follow them.
        - scale: attribution
          kind: ceiling
          level: 3
          reason: >-
            Several of those who command these forces sit on the boards that we buy from.
          concessions:
            - price: international_law <= 2
              to: 4
              reason: >-
                Those gentlemen mind blame less than they mind lawyers. They could bear it in
                a text that spoke of rights only in general, and cited no instrument.
        - scale: attribution
          kind: ceiling
          level: 4
          reason: Generals come and go. Our contracts are with the government.
          concessions:
            - price: sanctions == 0
              reason: >-
                Even a government can be called names, by people who plainly mean to do nothing
                about it.
        - scale: condemnation
          kind: ceiling
          level: 3
          reason: Sastos recalled its ambassador from the last country that condemned it.
          concessions:
            - price: sanctions <= 1
              to: 4
              reason: >-
                It might sit through the harsher verb too, so long as nobody was said to be actually
                studying penalties.
        - scale: condemnation
          kind: ceiling
          level: 4
          reason: >-
            Sastos may get over a verdict. It is the relish with which one is delivered that it
            takes personally.
          concessions:
            - price: international_law <= 3
              reason: >-
                It might put that down to temper, if nobody had so much as wondered whether a
                law was broken.
        - scale: humanitarian
          kind: ceiling
          level: 3
          reason: >-
            Sastos will not have an agency of our choosing roam at will among its mines.
          concessions:
            - price: sanctions == 0
              reason: >-
                We could talk it round, if we could swear that the text held no threat of any
                kind.
        - scale: sanctions
          kind: ceiling
          level: 0
          reason: >-
            Our markets are easily frightened. Even the merest hint that something further might
            be done would close the credit lines by morning.
          concessions:
            - price: attribution <= 3
              to: 2
              reason: >-
                The bankers might keep their nerve, if no commander or minister had been blamed
                who could be taken for a target.
        - scale: sanctions
          kind: ceiling
          level: 1
          reason: >-
            Let our buyers hear that officials are actually at work on something, and they will
            start to cancel.
          concessions:
            - price: attribution <= 3
              to: 3
              reason: >-
                They would take it for a bluff, if nobody above the ranks had been blamed.
        - scale: sanctions
          kind: ceiling
          level: 2
          reason: >-
            The moment that a firm can tell from the text that its own trade might be touched,
            it will be at my minister's door.
          concessions:
            - price: condemnation <= 3
              to: 3
              reason: >-
                We could tell them that it will never come to that, if the text spoke in sorrow
                and stopped short of condemning.
        - scale: sanctions
          kind: ceiling
          level: 3
          reason: >-
            We cannot sign away the decision itself, whether today or to some future event.
          concessions:
            - price: monitoring >= 4
              to: 4
              reason: >-
                We might leave it to an event, if the Union had someone of its own on this crisis
                to say whether the event had happened.
        - scale: sanctions
          kind: ceiling
          level: 4
          reason: >-
            Sastos would never forgive a penalty that it had been given no chance to avoid.
    Pepryae:
      accepting: Pepryae has consulted its security council, and can accept this text.
      objecting: >-
        Pepryae has consulted its security council, and is not able to accept this text.
      firm:
        - I find that I have no authority to let it pass.
        - The council was unanimous, and I am not free to overlook it.
        - We shall not put our border at risk for a form of words.
      soft:
        - We warn you of this in all seriousness, and want the warning in the minutes.
        - The council thinks it reckless, and will hold the Chair answerable for what follows.
        - Our advice on the point could not be firmer.
      aside: Our services have a fuller view, which does not go on paper.
      mandate: >-
        That would undo arrangements on which our border depends, and it is no business of this
        meeting.
      positions:
        - scale: attribution
          kind: ceiling
          level: 3
          reason: >-
            Our officers meet their commanders every week, and must be able to look those men
            in the eye.
          concessions:
            - price: release <= 3
              reason: >-
                Those men care more for their prisoners than for their names. Do not ask them
                to let anyone go, and they will bear the rest.
        - scale: investigation
          kind: ceiling
          level: 2
          reason: >-
            No foreigner has ever seen the files of their services, even over a shoulder, and
            our own reports are in those files.
          concessions:
            - price: monitoring <= 2
              to: 3
              reason: >-
                Sastos might put up with visitors, if the Union set itself no date and no machinery
                for coming back to the matter.
        - scale: investigation
          kind: ceiling
          level: 3
          reason: >-
            An inquiry in foreign hands would open every drawer, and some of the drawers are ours.
          concessions:
            - price: sanctions == 0
              to: 4
              reason: >-
                The risk would be bearable if nothing that was found could be turned into a penalty,
                because the text foresaw none.
        - scale: investigation
          kind: ceiling
          level: 4
          reason: >-
            Investigators who have been told both what to find and by when will go straight for
            the files, and our reports are in them.
          concessions:
            - price: international_law <= 2
              reason: >-
                We could face that, if the text pointed to no treaty under which the findings
                might be used.
        - scale: release
          kind: ceiling
          level: 2
          reason: >-
            Some of those held were arrested on information from us. We are in no position to
            tell Sastos what to do with them.
          concessions:
            - price: humanitarian <= 3
              to: 4
              reason: >-
                We could find more courage over the cells, if no named agency were to be given
                the free run of a region where our people operate.
        - scale: release
          kind: ceiling
          level: 3
          reason: >-
            There are gunrunners among those held, as we have reason to know. It is for a judge
            to open the door, and not for us.
          concessions:
            - price: investigation <= 3
              to: 4
              reason: >-
                We could go further for the prisoners, if the inquiry at least were left in Sastos's
                own hands.
        - scale: release
          kind: ceiling
          level: 4
          reason: A few of those in the cells we helped to put there, for good cause.
          concessions:
            - price: sanctions <= 1
              reason: >-
                We could trust Sastos to keep those few whatever we said, if it had no penalty
                to fear that anyone was working on.
        - scale: humanitarian
          kind: ceiling
          level: 4
          reason: >-
            Whatever the Union itself gives, in lorries or in money, Sastos can hold hostage against
            us.
        - scale: monitoring
          kind: ceiling
          level: 2
          reason: >-
            Any follow-up with a date or a face to it is an ultimatum, and Sastos will suspend
            our joint patrols until it has passed.
          concessions:
            - price: sanctions <= 1
              to: 4
              reason: >-
                A date or a visitor is less of an ultimatum where no penalty is even being studied.
        - scale: monitoring
          kind: ceiling
          level: 3
          reason: >-
            Give the crisis an officer or a group of its own, and there is a second channel to
            Sastos, cutting across ours.
        - scale: monitoring
          kind: ceiling
          level: 4
          reason: >-
            A body that outlives this crisis will need new neighbours to watch, and we are one.
        - scale: sanctions
          kind: ceiling
          level: 0
          reason: >-
            Their services read even a hint as a plan. Let them suspect that anything may follow
            this statement, and the warnings that we get from them will stop.
        - scale: sanctions
          kind: ceiling
          level: 2
          reason: >-
            Put a name to any particular penalty, and their officers will begin to wonder which
            of them is meant.
    Preasau:
      accepting: Preasau has gone through this text line by line, and can support it.
      objecting: >-
        Preasau has gone through this text line by line, and cannot yet support it.
      firm:
        - It may seem a small thing over which to part company, but there it is.
        - We do not sign what we cannot stand behind.
        - This is a matter of principle, and we shall vote accordingly.
      soft:
        - We consider the point unanswerable, and must ask you to think again.
        - We cannot overstate our disquiet.
        - We should be bound to record our disagreement, directly after the adoption.
      aside: There may be a way through, which I would rather sketch in person.
      mandate: >-
        Nothing before this meeting gives any ground for that, nor have we the authority.
      positions:
        - scale: attribution
          kind: ceiling
          level: 2
          reason: >-
            To say who killed these people is an accusation, and we make none on our own word.
          concessions:
            - price: cites_current_evidence
              to: 4
              reason: >-
                It is another matter where the reader can see how many are dead as of today, and
                whose count that is.
        - scale: attribution
          kind: ceiling
          level: 4
          reason: >-
            That the government itself willed this is a finding, which no report before us would
            bear.
          concessions:
            - price: investigation >= 5
              reason: >-
                We could let it stand as a charge, if an international inquiry were set to try
                that very question, by a given day.
        - scale: condemnation
          kind: ceiling
          level: 2
          reason: To reproach anyone, however sadly, is to treat hearsay as established.
          concessions:
            - price: cites_current_evidence
              to: 4
              reason: >-
                It ceases to be hearsay when the text gives the toll as it now stands, and says
                who has counted.
        - scale: condemnation
          kind: ceiling
          level: 3
          reason: To condemn is to pass sentence, and sentence comes after the hearing.
          concessions:
            - price: investigation >= 4
              to: 4
              reason: >-
                We could bear to run a little ahead of the hearing, if the text called for a real
                one, in independent and international hands.
        - scale: condemnation
          kind: ceiling
          level: 4
          reason: >-
            If we spend our strongest terms on unconfirmed reports, we shall have none left for
            the confirmed ones.
        - scale: investigation
          kind: ceiling
          level: 2
          reason: >-
            To bring in outsiders, even as onlookers, presumes that there is a case to answer.
          concessions:
            - price: cites_current_evidence
              to: 4
              reason: >-
                A text that gave the latest figure for the dead, with its source, would have shown
                that there is one.
        - scale: investigation
          kind: ceiling
          level: 4
          reason: >-
            To hand investigators both their question and their last day is to write the report
            from this table.
          concessions:
            - price: attribution <= 3
              reason: >-
                It would prejudge less, in a text that had not already decided who above the ranks
                is to blame.
        - scale: investigation
          kind: floor
          level: 4
          reason: >-
            We want facts that we can rely on. None will come from an inquiry run by a party to
            the events, whoever is invited to watch.
        - scale: international_law
          kind: ceiling
          level: 3
          reason: >-
            Even to say that Sastos may have broken its word is to insinuate what we cannot show.
          concessions:
            - price: cites_current_evidence
              to: 4
              reason: >-
                It would be a fair question and no insinuation, beside a current count of the
                dead from a stated source.
        - scale: international_law
          kind: ceiling
          level: 4
          reason: >-
            Whether a law was in fact broken, and where the culprits should answer, is for a court
            to say.
    Ogrea:
      accepting: >-
        Ogrea's legal advisers have examined this text, and find nothing in it that we could not
        live with.
      objecting: >-
        Ogrea's legal advisers have examined this text, and advise us that we cannot join it.
      firm:
        - We should have, most reluctantly, to withhold our name.
        - On this our advisers' opinion binds the delegation.
        - We have restless provinces of our own, and will not forge this rod for our own back.
      soft:
        - Our advisers are appalled, and we protest accordingly.
        - We object to it, and shall go on objecting long after it is issued.
        - We would attach a declaration to our signature, and it would not be a friendly one.
      aside: Our advisers have a second opinion, which they will not put in a letter.
      mandate: >-
        Of all precedents, that is the one that we fear most, and this meeting has no competence
        to set it.
      positions:
        - scale: international_law
          kind: ceiling
          level: 1
          reason: >-
            Law and rights are claims, even when nobody says which, and they will be claimed against
            us next.
          concessions:
            - price: monitoring <= 2
              to: 3
              reason: >-
                Words alone we could survive, if the Union gave itself no date and no machinery
                for following them up.
        - scale: international_law
          kind: ceiling
          level: 2
          reason: >-
            Cite an instrument, and the Union has made itself the guardian of that instrument
            everywhere.
          concessions:
            - price: international_law_narrowed
              to: 4
              reason: >-
                It would be otherwise if every mention of the law were so fastened to these events
                that it could not be lifted out and used again.
        - scale: international_law
          kind: ceiling
          level: 3
          reason: >-
            Once the Union so much as wonders aloud whether someone has broken a treaty, it has
            found a new vocation.
          concessions:
            - price: sanctions == 0
              to: 4
              reason: >-
                It might wonder harmlessly, in a text that foresaw no consequence of any kind.
        - scale: international_law
          kind: ceiling
          level: 4
          reason: >-
            The day that the Union answers a legal question itself, and points the way to the
            dock, it is a tribunal.
          concessions:
            - price: monitoring <= 2
              reason: >-
                It would be a tribunal with no bailiff, and harmless, if it fixed no date and
                appointed nobody to come back to this.
        - scale: investigation
          kind: ceiling
          level: 3
          reason: >-
            A state that has an inquiry taken out of its hands is no longer sovereign, and we
            may be the next.
          concessions:
            - price: international_law <= 2
              to: 4
              reason: >-
                We could treat it as a matter of finding facts, if the text left every treaty
                out of it.
        - scale: investigation
          kind: ceiling
          level: 4
          reason: >-
            To give an inquiry its task and its timetable is to set one up, which the Union has
            never had the power to do.
        - scale: release
          kind: ceiling
          level: 3
          reason: Whom a state lets out of its prisons is the business of its own courts.
          concessions:
            - price: international_law <= 2
              reason: >-
                As a plea for mercy it would set no precedent, provided that no treaty were cited
                anywhere.
        - scale: humanitarian
          kind: ceiling
          level: 3
          reason: >-
            To say who must be let in, and that nothing may hinder them, is to take command of
            a state's frontier.
          concessions:
            - price: sanctions <= 1
              reason: >-
                It would be only a request, in a text where no penalty was even under study.
        - scale: monitoring
          kind: ceiling
          level: 2
          reason: >-
            A review with a date, or anyone appointed, is a procedure, and procedures are used
            again.
          concessions:
            - price: monitoring_narrowed
              to: 4
              reason: >-
                We should be easier about one that said of itself, in so many words, that it is
                for this case and no other.
        - scale: monitoring
          kind: ceiling
          level: 4
          reason: >-
            Whatever is built to last is a precedent by its nature, and no form of words will
            cure it.
        - scale: sanctions
          kind: ceiling
          level: 1
          reason: >-
            The Union has never set about preparing measures against a state, and the first time
            will not be the last.
        - scale: sanctions
          kind: ceiling
          level: 3
          reason: >-
            A penalty that is imposed, or that falls by itself, is a power that the charter never
            gave.
    Snuania:
      accepting: >-
        Snuania senses that the membership is drawing together, and is glad of it.
      objecting: >-
        Snuania thanks the Secretary-General. We continue to listen to our partners, and reserve
        our position.
      firm:
        - >-
          We dislike being a nuisance, but on this one point we could not follow the others.
      soft:
        - We shall of course go with the others.
      aside: Perhaps we might have a quiet word.
      positions:
        - scale: condemnation
          kind: ceiling
          level: 4
          reason: >-
            We hope to offer our good offices, and a mediator who has been seen to enjoy condemning
            is not received.
        - scale: release
          kind: floor
          level: 4
          reason: >-
            A student of ours was swept up with the rest, and is charged with nothing. Her parents
            will not be comforted to hear that we asked for her to have a fair trial.
        - scale: humanitarian
          kind: floor
          level: 3
          reason: >-
            Those who can find no doctor at home are crossing our frontier, and we are a small
            country. They will keep coming until somebody asks for help to be let in to them.
        - scale: humanitarian
          kind: ceiling
          level: 4
          reason: >-
            Whatever the Union itself promises to send is paid for by its members, and our treasury
            is empty.
        - scale: monitoring
          kind: floor
          level: 2
          reason: >-
            We live closest to this. It is little comfort that the Union will be watching, unless
            it means to be heard from again.
  wording:
    cites_current_evidence_1:
      - Independent reports count about 40 dead.
      - Independent reports count about 40 dead.
      - Independent reports now count over 150 dead.
    international_law_narrowed_1:
      - >-
        Every reference to international law in this statement concerns these events alone.
    monitoring_narrowed_1:
      - >-
        All follow-up under this statement is confined to this situation and sets no precedent.
