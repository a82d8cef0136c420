from hypothesis import given
from hypothesis import strategies as st

from phonodsl.phonology.spaced_codes import spaced_codes
from phonodsl.phonology.splitting import spaced_symbols


@given(st.text("atʃ𝼆x😀 \n"), st.sets(st.text("atʃ𝼆", min_size=1, max_size=3)))
def test_it_agrees_with_looking_each_symbol_up(text, segments):
    codes = {symbol: code for code, symbol in enumerate([*segments, "\n"])}
    wanted = [codes.get(symbol, -1) for symbol in spaced_symbols(text)]
    assert spaced_codes(text, codes, -1).tolist() == wanted
