# What the parser of ingredient lines knows. Entries are separated by spaces, and _ joins the words of a phrase.
# They are singular and have no accents; a hyphen reads as a space.

# Dropped wherever they stand.
amounts: >
  a an one two three four five six seven eight nine ten eleven twelve fifteen twenty dozen half quarter third couple few
  several some little bit lot plenty enough about around approx approximately up up_to at_least x the your any more
  additional extra another each per similar etc amount kind type variety choice much many full handfull branch pck spear
  c t g gr gm kg mg l ml cl dl cm mm oz fl lb qt pt tb tbs tbl tbsp tblsp tbspn ts tsp tspn pkg pc
  cup cupful teaspoon teaspoonful tablespoon tablespoonful spoon spoonful tea_spoon tea_spoonful table_spoon
  table_spoonful dessert_spoon ounce pound gram gramm gramme kilo kilogram liter litre milliliter millilitre deciliter
  pint quart gallon gill fluid inch metric jigger shot glass wineglass wine_glass mug bowl scoop ladle part portion
  pinch dash splash drop drizzle sprinkle sprinkling squeeze squirt dollop knob handful touch hint glug
  can tin jar bottle box bag pack package packet pouch sachet envelope container carton tub tube recipe batch serving
  bunch sprig stalk stem head ear bulb thumb piece slice strip rasher wedge chunk sliver block slab square sheet loaf
  rack bar twist individual link floret thread shaving tidbit segment pat

# Dropped too, unless nothing else names the food: "2 cloves garlic", but "2 cloves".
parts: clove stick cube leaf fillet filet pod meat kernel weed root flesh pulp granule

# Size, state, preparation and quality. A word in -ly is one too.
states: >
  large larger big small medium mid size sized jumbo mini miniature tiny huge thin thick long short petite bite heaped
  heaping level scant generous good great best decent quality high premium fine coarse favorite favourite preferred
  desired optional regular ordinary plain normal standard basic pure real natural organic original classic traditional
  homemade home_made store_bought leftover other assorted mixed very well not just only also free_range grass_fed
  fresh frozen thawed defrosted dried dry raw ripe overripe unripe young old stale day_old firm soft tender crisp whole
  cold cool warm lukewarm tepid boiling ice_cold chilled cooled warmed heated room_temperature refrigerated
  canned tinned jarred bottled boxed packaged packed prepared ready_made ready_to_use ready_to_serve instant quick
  quick_cooking cooking active rapid_rise fast_acting old_fashioned rolled steel_cut long_grain short_grain medium_grain
  chopped diced minced sliced grated shredded crushed ground cracked cubed crumbled julienned quartered halved slivered
  flaked shaved torn snipped mashed pureed smashed pressed squeezed juiced zested sifted beaten whisked melted softened
  peeled unpeeled pitted cored seeded deseeded shelled hulled husked shucked trimmed deveined cleaned washed rinsed
  drained undrained stemmed soaked blanched divided separated split broken pounded rubbed cut sectioned scalded
  cooked uncooked precooked pre unbaked boiled hard_boiled hard_cooked steamed fried roasted fire_roasted toasted grilled
  smoked stewed brewed marinated salted unsalted sweetened unsweetened unflavored unseasoned unbleached bleached
  distilled filtered clarified granulated boneless skinless seedless bone_in skin_on thick_cut center_cut lean fatty
  light lite low_fat lowfat nonfat non_fat fat_free reduced_fat full_fat high_fat part_skim skim skimmed low_sodium
  reduced_sodium less_sodium no_salt_added sugar_free gluten_free low_moisture virgin sharp mild strong aged mature
  creamy chunky crunchy smooth flat_leaf curly all_purpose kosher neutral flavored style deli bulk solid single luke_warm un pickled wrapped live hearty
  rich colored coloured granular salt_free low_sugar dairy_free new unsulfured flavor flavoured easy
  med general_purpose mealy floury waxy starchy powdered concentrated no_stick non_stick nonstick canning imported

# The name ends before these. A line's first words are passed over instead.
ends: >
  must weighing made mixed_with for to with without in into on at from as such like if when until that which plus by per but so i you we it is are
  see depending according preferably ideally eg e_g ie about approx cut then works will can should use used using
  recommended

# A word that would be dropped or would end the name belongs to it here.
names: >
  ground_beef ground_pork ground_turkey ground_chicken ground_lamb ground_veal ground_venison ground_meat ground_sausage
  bay_leaf curry_leaf grape_leaf lime_leaf banana_leaf half_and_half sweet_and_sour mac_and_cheese macaroni_and_cheese
  pork_and_bean filet_mignon three_bean candy_bar chocolate_bar smoked_meat
  heart_of_palm leg_of_lamb rack_of_lamb whole_wheat whole_grain cooking_spray baking_spray short_rib root_beer
  celery_root root_vegetable stew_meat crab_meat luncheon_meat five_spice four_cheese great_northern pound_cake
  dry_milk dry_mustard dried_fruit sun_dried cream_style light_cream single_cream soft_drink hot_dog fried_onion
  chocolate_chunk strip_steak cube_steak chicken_tender corned_beef jelly_roll cool_whip lemon_lime bow_tie
  powdered_sugar powdered_milk powdered_white_sugar rib_celery celery_rib

# "Beef or chicken stock" is beef stock, but "butter or olive oil" is butter. These words lean on the last word...
adjectives: >
  red green yellow white black brown dark golden purple sweet hot spicy heavy double sour wild italian french greek
  mexican chinese english baby whole_wheat semisweet bittersweet
# ...and these do when it is their key.
sorts:
  stock: &stocks beef chicken vegetable veggie fish pork veal turkey lamb bone mushroom
  broth: *stocks
  bouillon: *stocks
  oil: vegetable canola olive sunflower peanut coconut sesame corn avocado grapeseed rapeseed safflower
  vinegar: cider apple_cider rice balsamic malt sherry red_wine white_wine wine
  flour: rye wheat spelt almond rice corn
  juice: lemon lime orange apple pineapple
  zest: lemon lime orange
  extract: vanilla almond lemon
  tortilla: corn flour
  seasoning: cajun creole taco
  sauce: soy fish tomato worcestershire
  syrup: maple corn agave
  milk: almond soy oat coconut

# "Garlic and herb seasoning" is one product, but "salt and garlic seasoning" is two.
products: mix blend sauce seasoning cereal filling dressing soup spread dip
seasonings: salt pepper

# Other spellings of one word.
spellings:
  {chilli: chili, chilly: chili, chile: chili, breadcrumb: bread crumb, barbeque: barbecue, bbq: barbecue, yoghurt: yogurt,
   bayleaf: bay leaf, porkchop: pork chop, mayo: mayonnaise, tumeric: turmeric, sause: sauce}

# Other names of one food.
same:
  baking_mix: bisquick
  bay_leaf: bay
  bell_pepper: sweet_pepper sweet_bell_pepper capsicum
  celery: rib_celery celery_rib
  brown_sugar: dark_brown_sugar
  cayenne_pepper: cayenne
  cheddar_cheese: cheddar white_cheddar_cheese
  chickpea: garbanzo_bean garbanzo chick_pea
  chili: chili_pepper
  green_chili: green_chili_pepper
  red_chili: red_chili_pepper
  cinnamon: cinnamon_powder
  paprika: paprika_powder
  turmeric: turmeric_powder
  cumin: cumin_powder
  parsley: italian_parsley parsley_flake
  cocoa_powder: cocoa
  cooking_spray: spray
  cornstarch: corn_starch
  crabmeat: crab_meat
  eggplant: aubergine
  feta_cheese: feta
  green_onion: scallion spring_onion
  ground_beef: beef_mince
  half_and_half: half_and_half_cream
  heavy_cream: heavy_whipping_cream
  jalapeno_pepper: jalapeno jalapeno_chili_pepper jalapeno_chili
  mozzarella_cheese: mozzarella
  onion: yellow_onion white_onion
  parmesan_cheese: parmesan parmigiano_reggiano parmigiano_reggiano_cheese parmigiano
  potato: russet_potato baking_potato yukon_gold_potato
  powdered_sugar: confectioner_sugar icing_sugar powdered_white_sugar
  ricotta_cheese: ricotta
  salt: sea_salt table_salt
  sugar: white_sugar
  tomato: roma_tomato
  vanilla_extract: vanilla vanilla_essence
  water: ice_water hot_water tap_water
  milk: hot_milk
  ground_pork: pork_mince
  ground_chicken: chicken_mince
  semisweet_chocolate_chip: semi_sweet_chocolate_chip
  shortening: crisco
  whipped_topping: cool_whip
  monterey_jack_cheese: monterey_jack
  zucchini: courgette

# A name that ends in one of these is equipment or a remark.
not_food: >
  pan pot skillet oven blender mixer processor thermometer foil paper parchment toothpick skewer twine string lid ring
  knife grater whisk tray dish cloth cheesecloth towel cooker wok mold mould plate board strainer sieve plastic_wrap oven_bag thermo
  ingredient equipment note garnish taste degree minute hour

# Words in -s that are no plurals, and plurals that follow no rule.
singulars:
  {molasses: molasses, swiss: swiss, grits: grits, bitters: bitters, schnapps: schnapps, brussels: brussels,
   leaves: leaf, halves: half, loaves: loaf, knives: knife, chilies: chili, chillies: chili, chilis: chili,
   chillis: chili, cookies: cookie, brownies: brownie, veggies: veggie, smoothies: smoothie, quiches: quiche,
   brioches: brioche, anis: anis, tofus: tofu, frais: frais, gras: gras, pastis: pastis, cassis: cassis,
   calvados: calvados, haggis: haggis, krispies: krispies, sloes: sloe, fries: fries, herbes: herbes,
   louis: louis, paris: paris, texas: texas, orleans: orleans, lyonnais: lyonnais, christmas: christmas}
