{ read -r _; read -r turn _; } < map.in
if [ $((turn % (${TURNCOAT_PARAM_STRIDE:-2} + 1))) = 0 ]; then echo C; else echo M; fi > pacer.out
