"""The two ways of choosing pictures in TeaserGen (Xu et al., ICLR 2025).

Both see a film as one frame a second, and give each narrated line a list of those seconds.
"""
