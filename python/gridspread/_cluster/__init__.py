"""Solving on Dask. This is imported only when a chunked array or a client is at hand.

The process that made the call keeps the best times known on the lines along the chunks' borders,
and nothing else (`layout`). A task solves one chunk, with a margin of its neighbours, from those
times (`tasks`). A chunk is solved again whenever a time on its rim improves (`schedule`). Rounded
addition is monotone, so this ends at the bits of a solve in memory. The rims then decide every
cell, and the result is a lazy array that solves each chunk once more when it is wanted (`result`).

Tasks are pure and workers keep nothing that cannot be read again, so losing one costs only time.
"""
