"""D&D's abilities and skills, and the proficiency bonus."""

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")

TOOLS, SLEIGHT_OF_HAND, ATHLETICS = "Thieves' Tools", "Sleight of Hand", "Athletics"
INVESTIGATION = "Investigation"
SKILLS = (
    *("Acrobatics", "Animal Handling", "Arcana", ATHLETICS, "Deception", "History", "Insight"),
    *("Intimidation", INVESTIGATION, "Medicine", "Nature", "Perception", "Performance"),
    *("Persuasion", "Religion", SLEIGHT_OF_HAND, "Stealth", "Survival", TOOLS),
)


def proficiency_bonus(level: int) -> int:
    """The proficiency bonus, which is +2 at first and rises at levels 5, 9, 13 and 17."""
    return 2 + (min(max(level, 1), 20) - 1) // 4
