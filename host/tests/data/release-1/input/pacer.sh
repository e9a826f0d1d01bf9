{ read -r _; read -r turn _; } < map.in
if [ $((turn % 3)) = 2 ]; then echo C; else echo M; fi > pacer.out
