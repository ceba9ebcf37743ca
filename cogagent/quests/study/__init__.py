"""The paper's study: people play quests in a browser and rate them."""
