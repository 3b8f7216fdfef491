"""Made-up ratings of made-up films: each film is a mix of genres, and each viewer has a taste for each genre."""

from typing import NamedTuple

import numpy as np

from unsupervised.core.arrays import Matrix, Seed
from unsupervised.core.validation import check_amount, check_count, check_seed

GENRES = ["space", "romance", "comedy", "horror", "crime"]

# Under each genre: six films of that genre alone, then one mixed with each other genre, in the order above.
TITLES = {
    "space": [
        "Orbit of Glass", "The Ninth Moon of Tarsk", "Slow Ship to Vega", "Airlock Seventeen",
        "The Comet Miners", "Last Signal from Ceres",
        "Two Hearts, One Spacesuit", "Who Parked the Rocket?", "It Hatched in Orbit", "The Asteroid Job",
    ],
    "romance": [
        "Letters to Ottoline", "A Kiss at Low Tide", "The Summer We Waltzed", "Roses for the Ferryman",
        "Yours Until Tuesday", "The Second Proposal",
        "My Darling on Neptune", "Three Left Feet in Love", "Sweetheart of the Crypt", "Love and Other Alibis",
    ],
    "comedy": [
        "Uncle Buys a Llama", "The Great Custard Mix-up", "Mayor by Mistake", "Too Many Tubas",
        "Grandma Goes Pro", "A Wig for Winter",
        "Plumbers of Pluto", "Oops, We Eloped", "My Landlord Is a Ghoul", "We Robbed the Wrong Bank",
    ],
    "horror": [
        "The Cellar Breathes", "Teeth in the Wallpaper", "Do Not Wake the Well", "The Hollow Choir",
        "Night of the Pale Moths", "What the Marsh Kept",
        "Screams from Deck Nine", "The Bride Below the Ice", "Zombies Ate My Allotment", "The Coroner's Ghost",
    ],
    "crime": [
        "The Harbour Street Heist", "Inspector Quill's Last Case", "A Ledger of Lies", "Nine Forged Keys",
        "The Witness Wore Grey", "Cold Case, Warm Gun",
        "Murder at Lunar Customs", "The Forger's Valentine", "The Clumsiest Burglar", "Bones in the Bank Vault",
    ],
}  # fmt: skip


class Films(NamedTuple):
    """Ratings with holes, and everything that was used to make them."""

    X: Matrix  # (viewers, films): 1 to 5 stars, NaN where the viewer gave none
    titles: list[str]
    full: Matrix  # X without holes: what each viewer would have given
    genres: list[str]
    mixes: Matrix  # (films, genres): each film's share of each genre; a row adds up to 1
    tastes: Matrix  # (viewers, genres): the stars that a viewer adds for a film wholly of that genre


def make_ratings(
    n_viewers: int = 400, observed: float = 0.4, noise: float = 0.4, random_state: Seed = 0
) -> Films:
    """Return generated ratings of 50 invented films. Each cell is known with probability `observed`.

    stars = 3 + the viewer's generosity + the film's quality + tastes @ mix + noise, rounded, and kept in 1 to 5
    """
    n, rng = check_count(n_viewers, "n_viewers"), check_seed(random_state)
    if check_amount(observed, "observed") > 1:
        raise ValueError(f"observed is a share of the cells, from 0 to 1, but it is {observed!r}.")
    titles, pure = [title for genre in GENRES for title in TITLES[genre]], np.eye(len(GENRES))
    mixes = np.vstack(
        [
            np.vstack([[main] * 6, 0.6 * main + 0.4 * np.delete(pure, g, axis=0)])
            for g, main in enumerate(pure)
        ]
    )
    quality, generosity = rng.normal(0, 0.35, len(titles)), rng.normal(0, 0.3, (n, 1))
    tastes = rng.normal(0, 1, (n, len(GENRES)))
    liking = 3 + generosity + quality + tastes @ mixes.T
    full = (liking + rng.normal(0, check_amount(noise, "noise"), liking.shape)).round().clip(1, 5)
    X = np.where(rng.random(full.shape) < observed, full, np.nan)
    return Films(X, titles, full, list(GENRES), mixes, tastes)
