# Each move depends on every line of this release that does not tell the time.
while read -r name words; do
    case $name in
        series | round | seat | score | events | seed | hand | trump | stock | sizes | seen | discards | \
        attacker | defender | taking | cap | attacks | defences | table)
            turn="$turn $name $words" ;;
        end) turn= ;;
        moves)
            sum=$(echo "$turn" | cksum)
            set -- $words
            shift $((${sum%% *} % $#))
            echo "$1 # of $words"
            turn= ;;
    esac
done
