parties:
  - name: SportCo
    role: proposer
    about: The developer, which would build and run the park.
    brief: Your board wants the park built, at a cost that leaves it worth building.
    threshold: 55
    scores: {A: [14, 8, 0], B: [11, 7, 0], C: [0, 5, 10, 17], D: [35, 29, 20, 0], E: [0, 5, 10, 15, 23]}
    reasons:
      A: Venues on the water draw the largest crowds.
      B: Every safeguard adds to the bill.
      C: You would like to hire whom you choose.
      D: This matters most. Without public money the banks will not come in.
      E: Whatever the city pays out, it will recover from you in taxes.
    arguments:
      A: [The water is what will bring people here., A harbour park needs its harbour.]
      B: [Each new safeguard comes out of the building budget.]
      C: [We have to be free to hire the right people., Rigid hiring rules will slow the whole project.]
      D: [Without a substantial loan there is no project., Our lenders will not move until the government does.]
      E: [Money paid to other cities builds nothing here.]

  - name: Department of Tourism
    role: veto
    about: The government department that would make the loan.
    brief: Your minister wants a showpiece, and must defend its cost and its footprint in public.
    threshold: 65
    scores: {A: [0, 11, 5], B: [0, 20, 25], C: [0, 2, 4, 9], D: [10, 26, 40, 0], E: [4, 8, 15, 12, 0]}
    reasons:
      A: A mixed site attracts visitors without spoiling the view.
      B: A damaged coast would be blamed on the government.
      C: Open hiring is a little easier to defend.
      D: This matters most. You want a stake and a say, at the least expense.
      E: A moderate sum keeps the other cities quiet and the project sound.
    arguments:
      A: [Visitors want both the water and the shore.]
      B: [Nobody travels to see a ruined coast., The government cannot be seen to fund damage to the shore.]
      C: [Public money should open jobs to all.]
      D: [We have other projects to fund and a parliament to answer to., We want a stake that the Treasury can defend.]
      E: [The other cities should be treated fairly and no more than fairly.]

  - name: Environmental League
    about: A coalition of conservation groups.
    brief: Your members would rather see no park than a damaged shore. Money and jobs are not your concern.
    threshold: 55
    scores: {A: [0, 22, 45], B: [0, 25, 55], C: [0, 0, 0, 0], D: [0, 0, 0, 0], E: [0, 0, 0, 0, 0]}
    reasons:
      A: Whatever is built in the water destroys the sea bed.
      B: This matters most. You want the shore left better than it was found.
    arguments:
      A: [Piles driven into the bay cannot be taken out again., The feeding grounds lie just where the arena would stand.]
      B: [This shore should be left better than we found it., Our members will not put their name to harm.]

  - name: Local Labour Union
    about: It represents the city's building and service workers.
    brief: Your members want the work, and want it to be theirs.
    threshold: 50
    scores: {A: [15, 20, 0], B: [0, 0, 0], C: [42, 35, 25, 0], D: [30, 20, 10, 0], E: [2, 4, 6, 8, 0]}
    reasons:
      A: Building on water and land together needs the most trades.
      C: This matters most. You are here to secure jobs for members.
      D: A larger loan means a larger project.
      E: A small payment keeps your sister branches content, and most of the money at home.
    arguments:
      A: [That is where the skilled work is.]
      C: [Local workers will build this park and should have the first claim on its jobs., Our members need more than a promise.]
      D: [A project that is short of money cuts wages first.]
      E: [Money that stays in this city pays wages in this city.]

  - name: Other cities
    about: Neighbouring coastal towns, which speak with one voice.
    brief: The park will take your visitors. You want to be paid for that.
    threshold: 31
    scores: {A: [0, 4, 10], B: [0, 0, 0], C: [12, 8, 6, 0], D: [0, 8, 13, 18], E: [60, 45, 30, 15, 0]}
    reasons:
      A: A park on land competes less with your beaches.
      C: Union terms there will support wages in your own towns.
      D: What is lent to this project is not lent to yours.
      E: This matters most, by far.
    arguments:
      A: [A second waterfront attraction would empty ours.]
      C: [Fair terms here set the standard along the coast.]
      D: [There is one tourism budget and it belongs to all of us.]
      E: [Our hotels will lose the guests that yours gain., We are being asked to pay for a park that is not ours.]

  - name: Mayor
    about: The head of the host city.
    brief: You promised this park at the last election, and want it as large and as soon as may be.
    threshold: 30
    scores: {A: [14, 8, 0], B: [12, 8, 0], C: [24, 18, 12, 0], D: [40, 30, 23, 0], E: [0, 2, 4, 7, 10]}
    reasons:
      A: A park on the water would put the city on the map.
      B: Safeguards mean delay.
      C: The union's members are your voters.
      D: This matters most. It is national money spent in your city.
      E: You would rather keep the city's money at home.
    arguments:
      A: [This city deserves a landmark.]
      B: [We cannot afford years of surveys.]
      C: [The people of this city should get the work.]
      D: [The whole country will gain from this park and should help to pay for it.]
      E: [I cannot ask our taxpayers to fund our rivals.]
