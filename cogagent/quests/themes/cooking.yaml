# Cooking in a house. docs/quests/themes.md explains the keys.
version: 1
name: cooking
goal:
  objective: You are hungry! The cookbook in the kitchen has a recipe. Follow it, prepare the meal and eat it.
  book: cookbook
  product: meal
  make: prepare
  finish: eat
  ending: You eat the meal. It was worth the trouble.

# The object graph.
rooms:
  kitchen:
    description: This is the kitchen, warm and a little cramped.
    containers: [fridge, pantry, drawer, oven]
    supporters: [counter, kitchen island, spice rack, stove]
    fixtures: [sink, stockpot, griddle]
  dining room:
    description: This is the dining room. Somebody has laid out the good plates.
    containers: [sideboard]
    supporters: [dining table]
  garage:
    description: This is the garage. There has been no room for a car in years.
    containers: [old fridge]
    supporters: [shelf]
  backyard:
    description: This is the backyard, paved and sunny.
    supporters: [patio table]
    fixtures: [bbq]
  garden:
    description: This is the garden. Most of what grows here was meant to.
    supporters: [vegetable patch, herb bed, harvest bench]
passages:
  - {from: kitchen, go: west, to: dining room}
  - {from: kitchen, go: east, to: garage, door: steel door}
  - {from: kitchen, go: north, to: backyard, door: screen door}
  - {from: backyard, go: north, to: garden}
things:
  cookbook: counter
  knife: [drawer, dining table]
  peeler: drawer
  grater: [drawer, sideboard]
  masher: drawer
  whisk: drawer
  sieve: [drawer, shelf]
  pestle: [drawer, sideboard]
  juicer: [drawer, patio table]

otherwise: dry goods
kinds:
  meat:
    places: [fridge, old fridge]
    usual: [[slice, dice, nothing], [fry, roast, grill]]
    endings: [steak, loin, wurst, meat, fowl]
    names: [alligator, andouille, bacon, beef, bison, boar, breast, brisket, buffalo, burger, chicken, chop, chorizo,
      chuck, cutlet, drumstick, duck, elk, filet mignon, frankfurter, game, giblet, gizzard, goat, goose, guanciale,
      ham, hen, hock, hot dog, kangaroo, kidney, kielbasa, lamb, lardon, leg, liver, meatball, moose, mutton, ostrich,
      oxtail, pancetta, partridge, pheasant, pigeon, pork, poultry, quail, rabbit, reindeer, rib, rib eye, ribeye,
      roast, rump, sausage, shank, shoulder, sirloin, sparerib, squirrel, steak, thigh, tripe, turkey, veal, venison,
      wiener, wing]
  minced meat:
    places: [fridge, old fridge]
    usual: [fry]
    marks: {ground: meat, minced: meat}
    names: [hamburger, mince]
  cold cut:
    places: [fridge, old fridge]
    usual: [[slice, dice]]
    marks: {cooked: meat, deli: meat}
    names: [bologna, corned beef, lox, mortadella, pastrami, pate, pepperoni, prosciutto, salami, smoked salmon, spam]
  fish:
    places: [fridge, old fridge]
    usual: [[slice, nothing], [fry, roast, grill]]
    endings: [fish]
    names: [anchovy, barramundi, bass, bream, calamari, carp, cod, crab, crabmeat, eel, fillet, flounder, grouper,
      haddock, hake, halibut, herring, mackerel, mahi, mullet, octopus, perch, pike, plaice, pollock, roughy, salmon,
      sardine, scallop, seafood, shark, snapper, sole, squid, tilapia, trout, tuna, turbot, walleye]
  shellfish:
    places: [fridge, old fridge]
    usual: [[wash, nothing], [boil, fry]]
    names: [clam, cockle, crawfish, crayfish, langoustine, lobster, mussel, oyster, prawn, shrimp]
  egg:
    places: fridge
    usual: [[whisk, whisk, boil, fry]]
    names: [egg, egg substitute, egg white, yolk]
  cheese:
    places: fridge
    usual: [[grate, grate, slice]]
    names: [asiago, brie, camembert, cheddar, cheese, chevre, colby, comte, cotija, edam, emmental, feta, fontina,
      gorgonzola, gouda, gruyere, halloumi, havarti, jack, manchego, mozzarella, muenster, padano, paneer, parmesan,
      parmigiano, pecorino, provolone, queso, reggiano, romano, roquefort, stilton, swiss]
  dairy:
    places: fridge
    endings: [milk]
    names: [burrata, cottage cheese, cream, cream cheese, creamer, creme, curd, custard, eggnog, gelato, half and half,
      kefir, labneh, mascarpone, mascarpone cheese, milk, quark, ricotta, ricotta cheese, sherbet, skyr, sorbet,
      topping, whey, yoghurt, yogurt]
  fat:
    places: fridge
    usual: [[melt, nothing]]
    names: [butter, drippings, fat, ghee, grease, lard, margarine, shortening, suet, tallow]
  bean curd:
    places: fridge
    usual: [[dice, slice], fry]
    names: [seitan, tempeh, tofu]
  root vegetable:
    places: [fridge, vegetable patch]
    usual: [peel, [dice, chop, slice], [boil, roast, nothing]]
    endings: [root]
    names: [beet, butternut, carrot, cassava, celeriac, celery root, daikon, jicama, kohlrabi, parsnip, plantain,
      potato, pumpkin, russet, rutabaga, salsify, squash, swede, taro, turnip, yam, yuca]
  bulb:
    places: [fridge, vegetable patch]
    usual: [[peel, nothing], [chop, dice, slice], [fry, nothing]]
    names: [clove garlic, galangal, garlic, garlic clove, ginger, ginger root, horseradish, onion, shallot]
  vegetable:
    places: [fridge, vegetable patch]
    usual: [[slice, chop, dice], [fry, roast, nothing]]
    names: [artichoke, asparagus, aubergine, bamboo, bell pepper, broccoli, broccolini, capsicum, cauliflower, celery,
      chanterelle, chile, chile pepper, chili, chili pepper, chilli, chipotle, chipotle pepper, courgette, cremini,
      cucumber, eggplant, fennel, green bean, green onion, green pepper, habanero, habanero pepper, hot pepper,
      jalapeno, jalapeno pepper, leek, morel, mushroom, okra, pepperoncini, pimento, poblano, poblano pepper, porcini,
      portobello, radish, red pepper, rhubarb, romanesco, scallion, serrano, serrano pepper, shiitake, shoot,
      spring onion, sprout, sweet pepper, tomatillo, tomato, truffle, vegetable, water chestnut, yellow pepper,
      zucchini]
  leaf vegetable:
    places: [fridge, vegetable patch]
    usual: [wash, [chop, nothing]]
    endings: [cress, weed]
    names: [arugula, cabbage, chard, chicory, choy, coleslaw, collard, endive, escarole, greens, kale, lettuce,
      radicchio, rocket, romaine, salad, sorrel, spinach]
  small vegetable:
    places: [fridge, vegetable patch]
    usual: [[boil, nothing]]
    names: [corn, corn kernel, edamame, pea, sweetcorn]
  herb:
    places: [fridge, herb bed]
    usual: [[chop, chop, wash]]
    names: [basil, chervil, chive, cilantro, dill, dill weed, herb, lavender, leaf, leaves, lemongrass, lovage,
      marjoram, mint, oregano, parsley, peppermint, rosemary, sage, savory, shiso, spearmint, tarragon, thyme]
  fruit:
    places: [kitchen island, harvest bench]
    usual: [[peel, nothing], [slice, dice, chop]]
    endings: [fruit, melon, apple]
    names: [apple, apricot, avocado, banana, cantaloupe, durian, fig, guava, honeydew, kiwi, lychee, mango, nectarine,
      papaya, peach, pear, persimmon, pineapple, plum, pomegranate, quince, rambutan]
  citrus:
    places: [kitchen island, harvest bench]
    usual: [[squeeze, squeeze, slice]]
    names: [bergamot, clementine, grapefruit, kumquat, lemon, lime, mandarin, orange, pomelo, satsuma, tangerine, yuzu]
  berry:
    places: [kitchen island, harvest bench]
    usual: [wash]
    endings: [berry, currant]
    names: [cherry, grape]
  spice:
    places: spice rack
    marks: {ground: [whole spice, herb, bulb, vegetable, sauce], dried: herb, granulated: bulb}
    names: [adobo, allspice, asafoetida, bay, bay leaf, bay leaves, black pepper, cayenne, cinnamon, coloring,
      coriander, cream of tartar, crushed red pepper, cumin, curry, dry mustard, essence, extract, flavoring, glutamate,
      hanout, mace, masala, msg, paprika, pepper, pepper flake, powder, provence, rub, saffron, salt, seasoning, spice,
      sumac, turmeric, vanilla, vanilla bean, zaatar, zest]
  whole spice:
    places: spice rack
    usual: [[grind, nothing]]
    endings: [seed]
    names: [anise, caraway, cardamom, clove, fenugreek, juniper berry, nutmeg, peppercorn, seed, sesame]
  flour:
    places: [pantry, shelf]
    usual: [[sift, nothing]]
    endings: [flour, starch, meal]
    names: [cocoa, cocoa powder, confectioners sugar, flour, icing sugar, masa, powdered sugar, semolina]
  grain:
    places: [pantry, shelf]
    usual: [boil]
    names: [barley, buckwheat, bulgur, couscous, dumpling, farfalle, farro, fettuccine, fusilli, gnocchi, grits,
      lasagna, linguine, macaroni, millet, noodle, orzo, pasta, penne, polenta, quinoa, ramen, ravioli, rice, rigatoni,
      rotini, soba, spaghetti, spaghettini, tagliatelle, tortellini, udon, vermicelli, ziti]
  pulse:
    places: [pantry, shelf]
    usual: [[wash, nothing], boil]
    endings: [bean]
    names: [bean, black-eyed pea, chickpea, dal, garbanzo, hominy, lentil, split pea]
  nut:
    places: [pantry, sideboard]
    usual: [[chop, nothing], [roast, nothing]]
    endings: [nut]
    names: [almond, cashew, coconut, macadamia, peanut, pecan, pecan halves, pistachio, walnut]
  dried fruit:
    places: [pantry, sideboard]
    usual: [[chop, nothing]]
    marks: {dried: [fruit, berry, citrus], candied: [fruit, berry, citrus, bulb]}
    names: [date, prune, raisin, sultana]
  chocolate:
    places: [pantry, sideboard]
    usual: [[melt, chop, nothing]]
    names: [butterscotch, candy, caramel, chocolate, chocolate chip, marshmallow, toffee]
  bread:
    places: [pantry, dining table]
    usual: [[slice, nothing]]
    endings: [bread]
    names: [bagel, baguette, bread, brioche, bun, cake, ciabatta, croissant, focaccia, loaf, muffin, naan, pita, roll,
      sourdough, toast, tortilla]
  biscuit:
    places: [pantry, sideboard]
    usual: [[grind, nothing]]
    names: [biscuit, cereal, chip, cookie, cornflake, cracker, crouton, gingersnap, pretzel, saltine, wafer]
  dough:
    places: [fridge, old fridge]
    usual: [[roast, nothing]]
    names: [crust, dough, filo, pastry, phyllo, pie shell, wrapper]
  pickle:
    places: fridge
    usual: [[chop, nothing]]
    marks: {pickled: [vegetable, root vegetable, bulb, leaf vegetable, fish]}
    names: [caper, cornichon, gherkin, kimchi, olive, pickle, sauerkraut]
  sauce:
    places: fridge
    endings: [sauce]
    names: [chutney, dressing, gochujang, gravy, guacamole, harissa, hummus, ketchup, marinade, mayo, mayonnaise, miso,
      mustard, pesto, pico de gallo, relish, salsa, sauce, sriracha, tabasco, tamari, vinaigrette, worcestershire]
  drink:
    places: [fridge, old fridge]
    names: [ale, beer, beverage, champagne, cider, cola, ginger ale, ice, ice cube, juice, lemonade, limeade, nectar,
      soda, stout]
  liquor:
    places: [pantry, sideboard]
    names: [amaretto, bitters, bourbon, brandy, cognac, cointreau, curacao, gin, kirsch, liqueur, marsala, mirin, port,
      rum, sake, schnapps, sherry, tequila, triple sec, vermouth, vodka, whiskey, whisky, wine]
  liquid:
    places: [pantry, shelf]
    usual: [[boil, nothing]]
    names: [bouillon, broth, coffee, consomme, dashi, espresso, soup, stock, tea, water]
  dry goods:
    places: [pantry, shelf]
    marks:
      dried: [vegetable, bulb, fish, shellfish]
      powdered: [dairy, egg, bulb]
      canned: [meat, fish, shellfish, vegetable, small vegetable, root vegetable, fruit, pulse]
    names: [agave nectar, almond butter, baking powder, baking soda, bran, bread crumb, breadcrumb, brown sugar,
      coconut milk, condensed milk, crumb, evaporated milk, filling, flake, frosting, gelatin, granola,
      granulated sugar, granule, honey, jam, jelly, marmalade, milk powder, mix, molasses, oat, oatmeal, oil, panko,
      paste, peanut butter, pectin, preserves, pudding, puree, spray, sprinkles, stuffing, sugar, sweetener, syrup,
      tahini, vinegar, yeast]

# The action graph.
actions:
  wash:
    tool: sink
    state: washed
    words: [rinse, clean, scrub, soak]
    on: [root vegetable, bulb, vegetable, leaf vegetable, small vegetable, herb, fruit, citrus, berry, fish, shellfish,
      grain, pulse]
  peel:
    tool: peeler
    state: peeled
    words: [pare]
    on: [root vegetable, bulb, fruit, citrus, asparagus, cucumber, eggplant, tomato, zucchini]
  slice:
    tool: knife
    state: sliced
    group: cut
    words: [cut, halve, quarter, carve, julienne]
    on: &firm [meat, cold cut, fish, shellfish, cheese, fat, bean curd, root vegetable, bulb, vegetable, leaf vegetable,
      herb, fruit, citrus, berry, nut, dried fruit, chocolate, bread, dough, pickle]
  dice: {tool: knife, state: diced, group: cut, words: [cube], on: *firm}
  chop: {tool: knife, state: chopped, group: cut, words: [mince], on: *firm}
  grate:
    tool: grater
    state: grated
    group: cut
    words: [shred, zest]
    on: [cheese, root vegetable, bulb, citrus, chocolate, apple, cabbage, coconut, cucumber, nutmeg, zucchini]
  mash:
    tool: masher
    state: mashed
    group: cut
    words: [puree]
    on: [root vegetable, fruit, berry, pulse, cauliflower, pea, tomato]
  grind:
    tool: pestle
    state: ground
    group: cut
    words: [crush, pound, crumble]
    on: [whole spice, nut, biscuit, herb, garlic, ginger, pepper, black pepper]
  squeeze: {tool: juicer, state: squeezed, group: cut, words: [juice], on: [citrus]}
  sift: {tool: sieve, state: sifted, words: [sieve], on: [flour, baking powder, baking soda, sugar]}
  whisk: {tool: whisk, state: whisked, words: [beat, whip], on: [egg, dairy, fat]}
  fry:
    tool: stove
    command: cook
    state: fried
    group: heat
    words: [saute, sear, brown, stir-fry, pan-fry, deep-fry, caramelize]
    on: [meat, minced meat, cold cut, fish, shellfish, egg, bean curd, root vegetable, bulb, vegetable, leaf vegetable,
      small vegetable, herb, fruit, whole spice, grain, pulse, nut, bread, dough]
  roast:
    tool: oven
    command: cook
    state: roasted
    group: heat
    words: [bake, toast]
    on: [meat, minced meat, cold cut, fish, shellfish, egg, cheese, bean curd, root vegetable, bulb, vegetable,
      small vegetable, fruit, whole spice, pulse, nut, bread, dough]
  grill:
    tool: [bbq, griddle]
    command: cook
    state: grilled
    group: heat
    words: [broil, barbecue, char]
    on: [meat, minced meat, fish, shellfish, bean curd, root vegetable, bulb, vegetable, small vegetable, fruit, bread]
  boil:
    tool: stockpot
    command: cook
    state: boiled
    group: heat
    words: [simmer, poach, blanch, steam, stew, parboil]
    on: [meat, fish, shellfish, egg, root vegetable, bulb, vegetable, leaf vegetable, small vegetable, fruit, berry,
      grain, pulse, liquid, drink, liquor, sauce, milk, cream]
  melt: {tool: stove, state: melted, group: heat, words: [soften], on: [fat, chocolate, cheese, sugar]}
