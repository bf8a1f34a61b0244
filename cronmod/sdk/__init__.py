"""What any module is written against: state, gas, errors, events, addresses, coins and routing."""
