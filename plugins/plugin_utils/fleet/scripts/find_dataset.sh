# find_dataset STACK NAME: say whether the board has it.
[ ! -d "$root/$1/datasets/$2" ] || section found
