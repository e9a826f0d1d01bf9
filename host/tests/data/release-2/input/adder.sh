while read -r turn; do echo $((TURNCOAT_SEED / (turn + 1) % 5 + ${TURNCOAT_PARAM_SKILL:-0})); done
