"""A callsign names its airline by ICAO code, and a flight board by IATA code."""

import re

# The airlines of Istanbul, and the largest elsewhere.
_PAIRS = """
    AAL:AA AAR:OZ ABY:G9 ACA:AC AEA:UX AEE:A3 AFG:FG AFL:SU AFR:AF AHY:J2 AIC:AI AKJ:QP ANA:NH
    ANZ:NZ ASA:AS ASL:JU AUA:OS AVA:AV AWG:A2 AZG:7L AZO:A4 AZU:AD BAW:BA BEL:SN BRQ:UZ BRU:B2
    BTI:BT CAI:XC CAL:CI CCA:CA CES:MU CFG:DE CHH:HU CLX:CV CMP:CM CPA:CX CPN:IV CSC:3U CSN:CZ
    CTN:OU CXA:MF DAH:AH DAL:DL DLH:LH EIN:EI EJU:EC ELY:LY ETD:EY ETH:ET EVA:BR EWG:EW EXS:LS
    EZS:DS EZY:U2 FAD:F3 FBA:IF FDB:FZ FDX:FX FFT:F9 FHY:FH FIA:5F FIN:AY GEC:LH GFA:GF GIA:GA
    GLO:G3 HAL:HA HVN:VN IAW:IA IBE:IB ICE:FI IGO:6E IRA:IR IRB:B9 IRC:EP IRM:W5 ITY:AZ JAL:JL
    JBU:B6 JST:JQ JZR:J9 KAC:KU KAL:KE KLM:KL KMF:RQ KMM:KM KNE:XY KQA:KQ KZR:KC LAA:LN LAN:LA
    LBT:BJ LGL:LG LOT:LO LWA:YL LZB:FB MAC:3O MAS:MH MEA:ME MGL:OM MNB:MB MNE:4O MSC:SM MSR:MS
    NKS:NK NOZ:DY NSZ:D8 NWS:N4 OMA:WY OMS:OV PBD:DP PGT:PC PIA:PK QFA:QF QSM:QB QTR:QR RAM:AT
    RBA:BI RJA:RJ ROT:RO RWD:WB RWZ:WZ RYR:FR SAA:SA SAS:SK SBI:S7 SDM:FV SEH:GQ SIA:SQ SMR:SZ
    STW:2S SVA:SV SVR:U6 SWA:WN SWR:LX SXS:XQ TAM:JJ TAP:TP TAR:TU TBZ:I3 TGZ:A9 THA:TG THY:TK
    TKJ:VF TRA:HV TSC:TS TUA:T5 TVF:TO TWI:TI UAE:EK UAL:UA UPS:5X UTA:UT UZB:HY VIR:VS VLG:VY
    VOE:V7 VOI:Y4 VOZ:VA VSV:DV WJA:WS WMT:W4 WUK:W9 WZZ:W6
"""
IATA_BY_ICAO = dict(pair.split(":") for pair in _PAIRS.split())


def normalise(callsign: str | None) -> str | None:
    """`THY0012 ` is `THY12`."""
    return re.sub(r"^([A-Z]{3})0+(?=\d)", r"\1", (callsign or "").strip().upper()) or None


def identify(callsign: str | None) -> dict[str, str | None]:
    """The `callsign` and `carrier` columns. A registration used as a callsign has no carrier."""
    name = normalise(callsign)
    is_airline = name and name[3:4].isdigit()
    return {
        "callsign": name,
        "carrier": IATA_BY_ICAO.get(name[:3]) if name and is_airline else None,
    }
