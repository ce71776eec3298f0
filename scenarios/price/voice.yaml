# Each line must suit a buyer and a seller, a first price and a later one, and a price that has not moved.
voice:
  offers:
    positive:
      concede:
        - It is a pleasure dealing with you, and I want to meet you if I can. Would {price} work?
        - Thank you for your patience. I am glad to be flexible, so let me suggest {price}.
        - I would be delighted to settle with you, and I am open to compromise. How about {price}?
        - You have been very fair with me, and I can bend. Let us try {price}.
      hold:
        - I am enjoying our talk, and I thank you for it. My price stands at {price}.
        - I appreciate your interest very much. {price} is where I am.
        - How pleasant it is to do business with you. My position is {price}.
        - With warm thanks for your time, I am standing at {price}.
      pressure:
        - I would love this to be with you, but I need your answer now. It is {price}.
        - It has been a pleasure, my friend, but others are waiting. Do take {price} while you can.
        - I value your business greatly, so I must urge you to close at {price} before it is too late.
        - You have been very kind, and I should hate to walk away. It really must be {price}, today.
    neutral:
      concede:
        - There is room to compromise. I can offer {price}.
        - I am prepared to be flexible. Consider {price}.
        - I am willing to work toward your figure. I propose {price}.
        - This is open to adjustment on my side. I suggest {price}.
      hold:
        - My price is {price}.
        - I am at {price}.
        - My position stands at {price}.
        - The figure on my side is {price}.
      pressure:
        - The price is {price}, and I need a decision now.
        - Time is short. Close at {price}, or I take this elsewhere.
        - There are other parties. {price} will not be available for long.
        - The next move has to be yours, and soon. It is {price}.
    negative:
      concede:
        - This is tiresome, but I can give some ground. {price}, then.
        - I do not care for the way this is going. Still, I will compromise. Try {price}.
        - You are not making this pleasant. Very well, I can bend, so call it {price}.
        - I resent having to be the flexible one, but I will be. How about {price}?
      hold:
        - I am not impressed. My price is {price}.
        - This is a tedious business. I am at {price}.
        - Frankly, I had hoped for better company. My position is {price}.
        - I find all this rather irritating. The figure stands at {price}.
      pressure:
        - Stop wasting my time. It is {price}, or I walk away.
        - I have had enough of this. Take {price} now, or forget it.
        - My patience is at an end. {price}, and you had better decide quickly.
        - This is becoming absurd. Agree to {price}, or I go elsewhere.
  accepts:
    positive: ["Splendid. {price} it is, and thank you.", I am delighted to agree at that price.]
    neutral: ["Agreed at {price}.", I accept that price.]
    negative: ["Very well, {price}. Let us be done with it.", I accept. Do not expect me to be pleased.]
  leaves:
    positive: [I am truly sorry. I must leave it there. Thank you for your time.]
    neutral: [We are too far apart. I am ending the talks.]
    negative: [This has been a waste of my time. I am leaving.]
