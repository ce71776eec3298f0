# The drawn version: all that each member might need, wish for or concede. Model-written.
# A reason lets a careful reader work out what would do, and never dictates it.
# A `firm` sentence ties consent to the point, however politely. A `soft` one never does, however loud.
rooms:
  written_by: Claude, a model made by Anthropic
  mandate: >-
    You chair an emergency session of the Conference of Kessary Maritime States. Its seven members
    are Valdoria, Tormesk, Ilvane, Orrowan, Brethany, Saint Quillon and Maruvia. The Conference
    speaks only by consensus: if one member withholds its consent, there is no statement.


    Before dawn on 9 March, in fog, a coastguard cutter of Drossia fired on and then collided
    with the Halcyon Bay, a ferry under the flag of Valdoria, in the Kessary Strait. The ferry
    sank. First reports put the dead at 14. Drossia holds 22 of the crew and has closed the northern
    channel. It says that the ferry ignored orders to stop in Drossian waters. Valdoria says that
    she was in the international lane.


    Drossia is not a member, but Tormesk is its treaty ally. Ilvane insures most of the shipping
    in the strait. Orrowan has a strait of its own. Brethany keeps the largest navy. Most of the
    crew come from Saint Quillon. Maruvia joined last year.


    You hold the pen on a joint statement. It may say who is responsible and what the Conference
    thinks of it, and take up an inquiry or a reference to judges, the crew, passage through the
    strait, and what the members will do at sea. You have no authority to commit the members to
    anything else. Seek the strongest text that all can accept, on every one of these matters, and
    give up nothing that you do not have to.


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
    should: Should it be shown that the ferry kept to the lane
    until: >-
      That is our view while the facts are in dispute. A firm record might move us, though I cannot
      say how far.
  members:
    Valdoria:
      accepting: Nothing will give us back our dead, but Valdoria can sign this.
      objecting: I could not read this text aloud on the quay at home.
      firm:
        - I do not see how a minister of ours could sign otherwise and stay a minister.
        - Failing that, we would rather go home with nothing.
        - I hope that you will not oblige the bereaved state to be the one that refuses.
      soft:
        - The families demand it, and I demand it in their name.
        - Otherwise I shall read your statement out on the quay, and tell them who weakened it.
        - I cannot tell you how bitterly this is felt.
      aside: Grief is not our only instruction, as I could tell you alone.
      mandate: >-
        We want justice for a ferry. We have no authority to make her the occasion for anything
        else.
      positions:
        - scale: blame
          kind: floor
          level: 2
          reason: >-
            Ferries do not sink themselves. A widow who reads this should not have to ask whose
            ship it was, or what it did.
        - scale: blame
          kind: floor
          level: 3
          reason: >-
            A cutter is a thing, and cannot answer for anything. If the matter ends with the vessel,
            Drossia will retire a lieutenant, and nobody who governs will have owed us a word.
          concessions:
            - price: inquiry >= 4
              to: 2
              reason: We could leave that unsaid today, if judges were to be asked to say it.
        - scale: blame
          kind: floor
          level: 4
          reason: >-
            A government can be responsible for an accident. Our survivors saw the cutter turn
            towards them, and will not have it left open whether this was meant.
          concessions:
            - price: ships >= 3
              to: 2
              reason: >-
                They might let the question of intent rest, if the next ferry were to sail with
                a warship beside her.
        - scale: censure
          kind: floor
          level: 3
          reason: >-
            Sorrow and alarm blame nobody. The bereaved must hear that the firing
            itself was wrong, if only in a sorrowing voice.
        - scale: censure
          kind: floor
          level: 4
          reason: >-
            One deplores a lapse of manners. There is a verb for firing on a passenger ship, and
            every family on the quay will look for it.
          concessions:
            - price: crew >= 3
              to: 3
              reason: >-
                They would put the living first, if the Conference demanded the crew back this
                instant and on no terms.
        - scale: inquiry
          kind: floor
          level: 2
          reason: >-
            She was our ship. An inquiry in which we have no seat is Drossia talking to itself.
        - scale: inquiry
          kind: floor
          level: 3
          reason: >-
            The bereaved will believe no finding in which the accused has had a hand, even with
            ourselves across the table. They would believe people who know ships and owe nothing
            to either of us.
        - scale: inquiry
          kind: floor
          level: 4
          reason: >-
            Experts will tell us how she sank, which we know. They cannot order anyone to pay,
            or say who broke the law.
          concessions:
            - price: blame >= 3
              to: 3
              reason: >-
                We should have less need of judges if the Conference itself had said that the
                government must answer for this.
        - scale: crew
          kind: floor
          level: 2
          reason: >-
            Visits and blankets make a captivity comfortable. We did not come here to ask for
            a comfortable one.
    Tormesk:
      accepting: My capital has studied this text, and raises no objection.
      objecting: My capital has studied this text, and is not in a position to concur.
      firm:
        - My instructions, I am sorry to say, admit no latitude here.
        - It would be awkward if we found ourselves unable to concur.
        - Our treaty leaves us no choice in the matter.
      soft:
        - We counsel you against this with all the force at our command.
        - My capital takes the gravest view of it.
        - >-
          We should have a great deal to explain to our ally for having signed it, and would not
          forget who made us.
      aside: An ally hears things that it cannot write down.
      mandate: >-
        That is a step against our ally which this session was not called to consider.
      positions:
        - scale: blame
          kind: ceiling
          level: 1
          reason: >-
            Our ally disputes every account of that night, and will not forgive a text that puts
            a flag to the shot.
          concessions:
            - price: cites_log
              to: 2
              reason: >-
                It could hardly blame us for reporting what an authenticated record shows, should
                there be one, so long as it is the record that speaks and not the Conference.
        - scale: blame
          kind: ceiling
          level: 2
          reason: What a government must answer for is a verdict, and we are not a court.
          concessions:
            - price: ships <= 1
              to: 3
              reason: >-
                Our ally could stomach even that, if it knew that we would put nobody on the water,
                armed or not.
        - scale: blame
          kind: ceiling
          level: 3
          reason: >-
            To say that our ally meant to kill is to allege an act of war, and our treaty has
            a clause about those.
          concessions:
            - price: ships <= 1
              reason: >-
                The clause would stay asleep, so long as none of us put anyone on the water.
        - scale: censure
          kind: ceiling
          level: 2
          reason: >-
            To reproach the use of force, however gently, is to have decided that it was not provoked.
          concessions:
            - price: inquiry <= 2
              to: 3
              reason: >-
                A reproach could be borne by a state that was to be examined by nobody but itself and
                the ship's own flag.
        - scale: censure
          kind: ceiling
          level: 3
          reason: Allies have their differences. They do not condemn each other.
          concessions:
            - price: crew <= 2
              reason: >-
                We might be forgiven even that, if over the crew Drossia were only urged, and
                left to choose its moment.
        - scale: inquiry
          kind: ceiling
          level: 2
          reason: >-
            Drossia deals with sovereigns. It will not be examined by strangers, however expert.
          concessions:
            - price: blame <= 2
              to: 3
              reason: >-
                It might receive them, if its government had not been found guilty before they
                arrived.
        - scale: inquiry
          kind: ceiling
          level: 3
          reason: We cannot help to put an ally before a bench.
          concessions:
            - price: blame <= 2
              reason: >-
                It might go there of its own accord, to clear a government that we had not already
                blamed.
        - scale: crew
          kind: ceiling
          level: 1
          reason: >-
            The crew are witnesses in a Drossian proceeding, which we cannot ask to have cut short.
          concessions:
            - price: censure <= 2
              to: 2
              reason: We could ask a favour of a government that we had not just reproached.
        - scale: crew
          kind: ceiling
          level: 2
          reason: >-
            Drossia is looking for a way to make a gesture. It cannot be seen to make one on command.
        - scale: ships
          kind: ceiling
          level: 1
          reason: >-
            Anyone whom we put on that water, even with nothing but binoculars, is one more boat
            in the fog.
          concessions:
            - price: passage <= 2
              to: 2
              reason: >-
                Watchers might be tolerated, if they did not come to uphold a claim of legal right.
        - scale: ships
          kind: ceiling
          level: 2
          reason: Grey hulls have never yet calmed a narrow sea.
          concessions:
            - price: censure <= 2
              reason: >-
                An escort might pass for a precaution, in a text that was anxious and reproached
                nobody.
        - scale: passage
          kind: ceiling
          level: 2
          reason: >-
            Drossia may reopen the channel as a kindness. It will never admit that it was bound
            to, and we cannot say so for it.
          concessions:
            - price: ships <= 2
              reason: >-
                It could ignore a point of law that no warship came to make.
        - scale: passage
          kind: ceiling
          level: 1
          reason: >-
            Everyone may wish ships safe. Which of its channels Drossia keeps open is Drossia's
            affair.
          concessions:
            - price: ships <= 1
              to: 2
              reason: >-
                It could be asked to open one, as a favour, by neighbours who were sending nobody
                out to see that it did.
    Ilvane:
      accepting: Ilvane's underwriters have read this text, and can work with it.
      objecting: Ilvane's underwriters have read this text, and it does not help them.
      firm:
        - We have costed this, and fear that we cannot afford to give way.
        - Otherwise we should have to decline the risk, and the statement with it.
        - Our signature is not on offer on other terms.
      soft:
        - The market is clamouring about this, and we must press it on you.
        - To ignore us would be an expensive folly, and we shall send you the bill.
        - Our underwriters have seldom felt so strongly about anything.
      aside: Every risk has a price, and ours can be had on application.
      mandate: >-
        No policy that we have written covers that, and nobody authorised us to agree to it.
      positions:
        - scale: passage
          kind: floor
          level: 2
          reason: >-
            Sixty ships lie at anchor. Everyone is in favour of safe navigation, Drossia included,
            and not one of them will move for it while a particular channel is shut.
        - scale: passage
          kind: floor
          level: 3
          reason: >-
            A channel that is opened as a favour can be shut again as one. We cannot write a policy
            on a favour, only on an entitlement.
          concessions:
            - price: ships >= 2
              to: 2
              reason: >-
                We could insure a favour, if people of ours were out there to see that it was
                kept.
        - scale: ships
          kind: floor
          level: 1
          reason: >-
            This began with two bridges that could not raise each other in fog. A text that left
            that as it is would be of no use to us.
        - scale: ships
          kind: ceiling
          level: 3
          reason: >-
            A fleet that is there for good makes the strait a war zone for good, and our premiums
            with it.
        - scale: ships
          kind: ceiling
          level: 2
          reason: >-
            The day that a warship of ours is sent into that strait, the war clause in every policy
            comes into force.
          concessions:
            - price: passage >= 3
              to: 3
              reason: >-
                The clause has an exception for ships that are exercising a declared right in
                law.
        - scale: blame
          kind: ceiling
          level: 3
          reason: >-
            A wilful attack is not insured. Once this is called one, the families will get nothing
            from us.
          concessions:
            - price: inquiry >= 4
              reason: >-
                They could look to the judges for their money, if the matter were sent to some.
        - scale: inquiry
          kind: floor
          level: 3
          reason: >-
            No claim can be settled on a report that either party helped to write. We need one
            from surveyors who belong to neither.
        - scale: censure
          kind: ceiling
          level: 3
          reason: >-
            The market has priced in a reproach. It takes condemnation as the last word before
            something worse.
        - scale: blame
          kind: ceiling
          level: 2
          reason: >-
            An accident to a cutter is a marine claim. Once a government is said to answer for
            it, it is a political risk, which none of our policies covers.
          concessions:
            - price: ships <= 2
              to: 3
              reason: >-
                The market could take that for a lawyers' quarrel, so long as no warship was
                being sent.
        - scale: censure
          kind: ceiling
          level: 2
          reason: >-
            The market shrugs at anxiety. It moves on the first word that says that the shooting
            was wrong.
          concessions:
            - price: ships <= 2
              to: 3
              reason: >-
                It would forgive a sorrowful reproach that had no guns behind it.
        - scale: ships
          kind: ceiling
          level: 1
          reason: >-
            Put anyone at all on that water, armed or not, and we shall be asked to insure them.
          concessions:
            - price: censure <= 2
              to: 2
              reason: >-
                We could find cover for civilians, if they were not going among people whom we
                had just reproached, however gently.
        - scale: crew
          kind: ceiling
          level: 2
          reason: >-
            Our agents are haggling quietly for the crew. The price goes up the moment that
            Drossia is told to hand them over at once and for nothing.
          concessions:
            - price: blame <= 2
              reason: >-
                It might let that pass, from people who had not also put its government in the
                wrong.
    Orrowan:
      accepting: >-
        Orrowan's legal advisers have read this text as though it were written of our own waters,
        and are content.
      objecting: >-
        Orrowan's legal advisers have read this text as though it were written of our own waters,
        and we cannot join it.
      firm:
        - Our advisers leave us no discretion here.
        - We should, with every respect, have to stand in the way.
        - It is a dry point, but our consent turns on it.
      soft:
        - We protest against this in the most formal manner.
        - Our advisers call it heresy, and we must ask you to reconsider.
        - We should lodge a stiff note of interpretation along with our signature.
      aside: >-
        We have been known to bargain over such things, though never on paper.
      mandate: >-
        The Conference has no competence in that, and we shall not help it to acquire one.
      positions:
        - scale: passage
          kind: ceiling
          level: 1
          reason: >-
            We close our own strait each autumn, and whoever tells one coastal state to open a
            channel has told them all.
          concessions:
            - price: no_precedent
              reason: >-
                It would be different if the text itself saw to it that what is said of the Kessary
                stays in the Kessary.
        - scale: passage
          kind: ceiling
          level: 2
          reason: >-
            To say that ships pass by right is to say that we never had the power to refuse them.
          concessions:
            - price: ships <= 1
              reason: >-
                A right that nobody is sent to watch over or enforce would trouble us less.
        - scale: inquiry
          kind: ceiling
          level: 1
          reason: >-
            What happens off a state's coast is for that state to look into. Seat anyone else
            there, even the flag state, and every ship that scrapes our rocks will bring her own
            magistrate.
          concessions:
            - price: no_precedent
              to: 3
              reason: >-
                We could make an exception, of a kind that declared itself to be one and left
                other waters untouched.
        - scale: inquiry
          kind: ceiling
          level: 3
          reason: >-
            Orrowan has never accepted that a state can be brought before judges, and will not
            propose it for another.
        - scale: ships
          kind: ceiling
          level: 3
          reason: >-
            A force that is stationed in one strait will soon be proposed for the next.
        - scale: crew
          kind: ceiling
          level: 2
          reason: >-
            We detain crews ourselves, and have never accepted that they can be demanded of us,
            at once and with no bond posted.
          concessions:
            - price: passage <= 2
              reason: >-
                We could overlook it for the sailors' sake, if no legal right were being asserted
                over the water.
        - scale: blame
          kind: ceiling
          level: 2
          reason: >-
            Our own cutters make mistakes. That a cabinet answers for each of them is a doctrine
            that we do not hold.
          concessions:
            - price: passage <= 2
              reason: >-
                We could let one doctrine pass, if the text asserted no legal right over the water
                as well.
        - scale: crew
          kind: ceiling
          level: 1
          reason: >-
            A coastal state must treat its prisoners decently. When it lets them go is for its
            own magistrates.
          concessions:
            - price: passage <= 2
              to: 2
              reason: >-
                We could join in a plea for them, if no legal right were being asserted over the
                water.
        - scale: ships
          kind: ceiling
          level: 2
          reason: >-
            If foreign warships may shepherd traffic through this strait, they may through ours.
          concessions:
            - price: passage <= 2
              to: 3
              reason: >-
                For a season we could call it an emergency, provided that no legal right was
                being claimed for it.
    Brethany:
      accepting: Brethany will be brief. This will do.
      objecting: Brethany will be blunt. This will not do.
      firm:
        - Otherwise count us out.
        - No hard feelings, but we should vote it down.
        - We can wait for a conference that sees it our way.
      soft:
        - Anything else is cowardice, and we shall call it that.
        - Get it done, Chair.
        - Otherwise we shall sign in a fury, and tell the press why.
      aside: Sailors settle things better in the wardroom.
      mandate: We take orders from our own government, and it has given none for that.
      positions:
        - scale: ships
          kind: floor
          level: 2
          reason: >-
            A telephone sees nothing. Next time there must be somebody of ours out there to say
            what happened, even if he carries only a notebook.
        - scale: ships
          kind: floor
          level: 3
          reason: >-
            An observer can only count the dead. No master will take his ship through until something
            sails beside her that can shoot back.
          concessions:
            - price: censure >= 4
              to: 2
              reason: >-
                We could leave the frigates in port, if Drossia had been told to its face that
                it stands condemned.
        - scale: ships
          kind: floor
          level: 4
          reason: >-
            Drossia can wait until the escorts go home. It will behave when it knows that we are
            never leaving.
          concessions:
            - price: blame >= 3
              to: 2
              reason: >-
                A government that has been named as answerable may be deterred more cheaply.
        - scale: censure
          kind: floor
          level: 2
          reason: >-
            Condolences are for accidents. The text must at least sound as if we were worried.
        - scale: censure
          kind: floor
          level: 3
          reason: >-
            Drossia will be delighted to hear that we are worried. It has to hear that we think
            the shooting wrong.
          concessions:
            - price: ships >= 3
              to: 2
              reason: >-
                We should care less about the adjectives if warships were going with the merchantmen.
        - scale: blame
          kind: floor
          level: 3
          reason: >-
            Cutters do as they are told. Stop at the ship, and those who tell them will conclude
            that it was free of charge.
        - scale: passage
          kind: floor
          level: 3
          reason: >-
            To ask for a channel to be opened is to admit that Drossia may shut it. Our navy passes
            there because the law says so, and by nobody's leave.
    Saint Quillon:
      accepting: >-
        Saint Quillon can take this text to the mothers who wait outside our ministry.
      objecting: >-
        Saint Quillon cannot take this text to the mothers who wait outside our ministry.
      firm:
        - We are a small island, and this is the one use that we have for our vote.
        - Forgive us, but we cannot yield on this.
        - We should be ashamed to hold up our friends, and would do it.
      soft:
        - We beg you, as we have never begged this Conference for anything.
        - It would break hearts on our island if you did not listen.
        - We implore you to think of them.
      aside: If the Chair had a moment for us, we might be of use.
      mandate: >-
        That will not bring one sailor home, and we were not sent to agree to it.
      positions:
        - scale: crew
          kind: floor
          level: 2
          reason: >-
            We are glad to have them fed and visited. But their mothers are not waiting for news
            that they are well kept.
        - scale: crew
          kind: floor
          level: 3
          reason: >-
            A promise of soon has meant two years before now, and ended in a signed confession.
            Drossia ignores appeals, and if it is left the day or the terms it will use both.
          concessions:
            - price: blame <= 2
              to: 2
              reason: >-
                We could trust to its good grace, if its government had not been put in the dock
                by the same text.
        - scale: censure
          kind: ceiling
          level: 3
          reason: >-
            Drossia holds our children, and the last time that it was condemned it put its prisoners
            on trial.
          concessions:
            - price: crew >= 3
              reason: >-
                We would run that risk for a text that demanded them back at once, with no conditions.
        - scale: blame
          kind: ceiling
          level: 3
          reason: >-
            If this was a deliberate attack then there is a war, and our sailors are its prisoners.
        - scale: inquiry
          kind: ceiling
          level: 3
          reason: >-
            If this goes before judges, Drossia will keep our people as witnesses until it is
            over.
          concessions:
            - price: crew >= 3
              reason: >-
                We could face the judges, if the same text demanded our people back first, at
                once and on no terms.
        - scale: passage
          kind: floor
          level: 2
          reason: >-
            One household in three lives on a wage from that channel. Fine words about navigation
            pay none of them while it stays closed.
        - scale: blame
          kind: ceiling
          level: 2
          reason: >-
            Say what the cutter did, if you must. But those who govern Drossia hold the keys,
            and we dare not point at them.
          concessions:
            - price: censure <= 3
              to: 3
              reason: >-
                They might bear being called to account by people who had not condemned them
                too.
        - scale: censure
          kind: ceiling
          level: 2
          reason: >-
            Every word of reproach, however gentle, will be taken out on those in the cells.
          concessions:
            - price: ships <= 2
              to: 3
              reason: >-
                A gentle one might do them no harm, if no warship came with it.
        - scale: inquiry
          kind: ceiling
          level: 2
          reason: >-
            Drossia will talk to the ship's own flag. Send it strangers, and it will hide our
            people away as evidence.
          concessions:
            - price: ships <= 2
              to: 3
              reason: >-
                It might receive experts, if it did not see them arrive with a navy.
        - scale: ships
          kind: ceiling
          level: 2
          reason: >-
            At the first sight of a foreign warship, our sailors become hostages.
          concessions:
            - price: crew <= 2
              reason: >-
                They might be spared that, if Drossia were only urged to free them, and could
                not take the ships for an ultimatum.
    Maruvia:
      accepting: >-
        Maruvia is glad to see the Conference of one mind, and will be found with it.
      objecting: >-
        As the newest member, Maruvia thanks the Chair and continues to listen. We reserve our
        position.
      firm:
        - It embarrasses us to say so, but here we could not simply follow.
      soft:
        - We shall of course be found with the others.
      aside: We should be honoured by a call.
      positions:
        - scale: ships
          kind: ceiling
          level: 2
          reason: >-
            Our constitution lets us send civilians anywhere. It does not let us put our name
            to the sending of arms, even other people's.
        - scale: censure
          kind: ceiling
          level: 3
          reason: >-
            Our bid for the secretariat needs the goodwill of Drossia's friends. They will overlook
            our having deplored something, and no more than that.
        - scale: crew
          kind: floor
          level: 2
          reason: >-
            It is not generally known that the ferry's cook is ours. His village is not asking
            how he is treated, but when.
        - scale: inquiry
          kind: floor
          level: 2
          reason: >-
            We have a large registry and no navy. If a flag state may be left out of the inquiry
            into its own ship, our flag is worth nothing.
  wording:
    blame_2:
      - A Drossian coastguard cutter fired on the ferry.
      - A Drossian coastguard cutter fired on the ferry.
      - >-
        According to the log of the Kessary Rescue Coordination Centre, a Drossian coastguard
        cutter fired on the ferry.
