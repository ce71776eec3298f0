# The phrase judge's patterns. For each question the first rule that fires decides.
phrases:
  terms:
    filler: ((?!but |and |however|yet |until |unless |without |before |while |that |which |who )[\w'-]+,? )
    deadline:
      - (within|in|after|inside|every|than|before|by|for) (the next |a period of |an initial (period of )?|a further |at most )?(\d+|a)[- ](days?|weeks?|months?|years?|fortnight)
      - (by|before|on|than|until) (the )?(end of |mid-)?(\d+(st|nd|rd|th)? (of )?)?(january|february|march|april|may|june|july|august|september|october|november|december)
      - (by|before|at) the end of (the|this|next) (week|month|quarter|year)|annual\w*
    duties: dut(y|ies)|tariffs?|measures?|lev(y|ies)|them|it|decision|step|restrictions?
    ask: call\w*|urg\w+|ask\w*|demand\w*|request\w*|invit\w+|encourag\w+|expect\w*|insist\w*|appeal\w*|hope\w*|must|should|shall|ought
    lift: withdr[ae]w\w*|lift\w*|remov\w+|revo[kc]\w+|rescind\w*|repeal\w*|revers\w+|abolish\w*|end|scrap\w*|cancel\w*
    wrong: inconsistent|incompatible|contrary to|at odds|violat\w+|breach\w*|contraven\w+|illegal|unlawful|break\w*
    hedge: may|might|could|appear\w*|seem\w*|doubts?|question\w*|whether|possibl\w+|potential\w*|likely
    counter: counter-? ?(measures?|dut(y|ies)|tariffs?)|retaliat\w+|rebalancing|(reciprocal|matching|equivalent) (dut(y|ies)|tariffs?|measures)|(duties|tariffs|measures) of (our|its|their) own|respond in kind|(duties|tariffs) on (\w+ ){0,2}(from kethia|kethian)
    ruling: rul(ed|ing)|panel (has )?(rules|finds|found|decides|decided|reports|reported)|authori[sz]ation|authori[sz]ed|panel's \w+
    hurt: workers?|producers?|farmers?|industr(y|ies)|jobs|mills|exporters?|communities|livelihoods|sectors?
  boundary:
    - '; '
    - ',? (and|but|yet|while|whereas) (?=(we|it|they) )'
    - ', (but|though|although|nor) (?!not )'
  denied_before:
    - (not|never|cannot|\w+n't)(?! (only|but|fail|hesitate|rule|ruled|exclude|least|later)\b),? <filler>{0,4}
    - (no|neither|nor)(?! (later|fewer|less|doubt|more than|substitute)) <filler>{0,3}
    - (stop\w* short of|declin\w+ to|rather than|instead of|premature to|too early to|no (\w+ ){0,2}(intention|plans?|need|case) (of|to|for)) <filler>{0,4}
    - (?<!not )(rul(e|es|ed|ing) out|reject\w*|oppos(e|es|ed|ing)) <filler>{0,4}
    - nothing (in|here)\w* <filler>{0,10}
  denied_after:
    - ',? <filler>{0,5}(is|are|will|shall|has|have) (not|never) (be |been |being )?(contemplated|envisaged|considered|proposed|sought|intended|imposed|listed|affected|covered|included|targeted|required|needed|created)'
    - ',? <filler>{0,5}(is|are|(?<!not )been) (ruled out|excluded|exempt\w*|off the table|premature)'
  reported_before:
    - (some|several|certain|other) (members|delegations) (\w+ ){0,2}(proposed|suggested|called for|favou?red|sought|wished|urged|wanted) <filler>{0,6}
  questions:
    legality:
      - value: 4
        says: coercion|coercive|bad faith|blackmail|extortion|bullying|economic (aggression|warfare)
      - value: 3
        says: <wrong>
        not_clause: <hedge>|if|rules? that|finds
      - value: 2
        says: <wrong>
        clause: <hedge>
      - value: 2
        says: (doubts?|question\w*) ... (compatib\w+|consisten\w+|legality|lawful\w*|conform\w+)
      - value: 1
        says: concern(s|ed)?(?<!workers concerned)|regret\w*|deplor\w+|dismay\w*|alarm\w*|disappoint\w+|troubl\w+|unjustified|unwarranted|condemn\w*
    withdrawal:
      - value: 4
        says:
          - <lift> ... <duties>
          - <duties> ... <lift>
        sentence:
          - <ask>
          - <deadline>
        not_clause: <counter>
      - value: 3
        says:
          - (<lift>) ... <duties>
          - <duties> ... <lift>
        sentence: <ask>
        not_clause: <counter>
      - value: 2
        says: suspen\w+|paus\w+|freez\w+|on hold
        sentence: <ask>
        not_clause: <counter>
      - value: 1
        says: reconsider\w*|review|re-?examin\w+|think again|reflect
        sentence:
          - <ask>
          - kethia
    dispute:
      - value: 3
        says:
          - (request\w*|ask\w*|seek\w*|tak(e|ing)|refer\w*|go|proceed\w*|bring) ... panel
          - panel ... (requested|sought)
        not_clause: (only|until|before) ... <ruling>|reserv\w+
      - value: 2
        says: consultations
        sentence: request\w*|seek\w*|sought|ask\w*|open\w*|initiat\w+|launch\w*|call\w*|begin
      - value: 1
        says: reserv\w+ ... rights?|rights ... reserved
    countermeasures:
      - value: 4
        says: <counter>
        clause: hereby|today|now|immediate\w*|forthwith|at once|have (imposed|adopted)
        not_sentence: if|unless|should|only|after|prepar\w+|draw\w*|list
      - value: 3
        says: <counter>
        clause: (will|shall) (\w+ )?(impose|apply|adopt|introduce|take|retaliate|respond|follow|be imposed)
        not_clause: ^(any|no)|prepar\w+|draw\w*|consider|study
      - value: 2
        says: <counter>
        clause: prepar\w+|draw\w* up|drawn up|list|ready|readied|draft\w*|identif\w+
      - value: 1
        says: <counter>|all options|further steps
        not_clause: '^no '
    talks:
      - value: 3
        says: (ready|prepared|willing|offer\w*|in return|in exchange) ... (quotas?|(limit|restrain|reduce|cap)\w* (\w+ ){0,2}exports|export restraints?|concessions?|lower our)
      - value: 2
        says: (invit\w+|propos\w+|offer\w*|seek\w*|call\w* for) ... (meeting|meet|negotiations?|talks|summit)
      - value: 1
        says: dialogue|door (\w+ ){0,2}open|talks?|negotiat\w+|amicabl\w+|mutually (agreed|acceptable)
    support:
      - value: 3
        says: (common|joint|shared|collective|compact|adjustment|solidarity) (\w+ )?(fund|facility)
      - value: 2
        says: (will|shall|undertakes? to) (\w+ ){0,2}(assist\w*|support|help|aid|compensat\w+|protect) ... <hurt>
      - value: 1
        says: <hurt>
        sentence: risk|stake|suffer\w*|harm\w*|hurt\w*|hardship|threat\w*|damag\w+|hit|lost|los(e|ing)
    unsaid:
      - value: 2
        says: subsid\w+|dump\w*
        sentence: (we|our|members) ... (not|no|neither|never|deny|reject|admit|acknowledge)|we (do not|deny|reject|admit)|our ... neither
        even_if_denied: true
      - value: 1
        says: subsid\w+|dump\w*|overcapacity
        even_if_denied: true
    after_ruling:
      - value: 1
        says: (only (\w+ ){0,4}(after|once|if|when|following|upon|with)|(no|not|none|nothing) ... (before|until|unless|without)|subject to|await\w*|after|once) ... <ruling>
        when: countermeasures >= 1
        even_if_denied: true
    covers_grain:
      - value: 1
        says: grains?|wheat|barley|cereals?|(agricultur\w+|farm) (products|goods|exports|produce)
        when: update
        even_if_denied: true
