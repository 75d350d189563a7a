rules:
  - id: shuffle_channel.forward
    level: core
    says: The channels are cut into group equal runs, and the top takes one from each run in turn.
    fix: View the channels as (group, channels / group), swap those two axes, and join them again.
    source: shuffle_channel_layer.cpp
  - id: shuffle_channel.backward
    level: core
    check: backward
    says: The top diff goes back through the inverse shuffle.
    fix: Shuffle the diff with channels / group groups.
    source: shuffle_channel_layer.cpp
  - id: shuffle_channel.direction
    level: core
    says: group is the number of groups and not their size, so two groups turn 0 1 2 3 4 5 into 0 3 1 4 2 5.
    fix: Put group first in the view that you transpose; the other order gives the inverse shuffle.
    source: shuffle_channel_layer.cpp
  - id: shuffle_channel.default-group
    level: core
    says: group defaults to 1, which leaves the channels in their order.
    fix: Take 1 when the field is absent.
    source: README.md
  - id: shuffle_channel.four-axes
    level: edge
    says: The top always has four axes, so a bottom with two or three gains axes of size 1.
    fix: Append axes of size 1 to the top until it has four.
    source: shuffle_channel_layer.cpp
  - id: shuffle_channel.extra-bottoms
    level: edge
    says: The number of bottoms is not checked, and those after the first are ignored.
    fix: Read only the first bottom, or list this rule as an expected failure.
    source: shuffle_channel_layer.hpp
  - id: shuffle_channel.whole-groups
    level: edge
    says: A group of 0, or one that does not divide the channels, is rejected.
    fix: Raise instead of leaving the last channels where they are.
    source: shuffle_channel_layer.cpp
