"""How English abbreviations, units and currencies are said."""


def _table(text: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in text.split(";"))


# Before a name or a number; the full stop is optional where it cannot be an ordinary word.
TITLES = _table("""Dr=Doctor; Mr=Mister; Mrs=Missus; Ms=Miz; Prof=Professor; Mt=Mount; Ft=Fort;
    Capt=Captain; Lt=Lieutenant; Sgt=Sergeant; Gov=Governor; Fr=Father; St=Saint""")
DOTTED_TITLES = _table("""Gen=General; Col=Colonel; Sen=Senator; Rep=Representative;
    Rev=Reverend; Pres=President; Maj=Major; Adm=Admiral; Hon=Honourable""")
BEFORE_NUMBERS = _table("""No=number; no=number; Nos=numbers; Vol=volume; vol=volume; Fig=figure;
    fig=figure; Ch=chapter; p=page; pp=pages; c=circa; ca=circa; Ep=episode; Jan=January;
    Feb=February; Mar=March; Apr=April; Jun=June; Jul=July; Aug=August; Sep=September;
    Sept=September; Oct=October; Nov=November; Dec=December""")
SHORT_FORMS = _table("""e.g=for example; i.e=that is; etc=et cetera; vs=versus; Jr=Junior;
    Sr=Senior; approx=approximately; Inc=Incorporated; Ltd=Limited; Corp=Corporation;
    Dept=Department; Ave=Avenue; Blvd=Boulevard; Rd=Road; St=Street; Ph.D=P-H-D; PhD=P-H-D;
    WWI=World War One; WWII=World War Two; WW1=World War One; WW2=World War Two""")

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip

# "(s)" marks the plural's ending; "a|b" gives both forms.
UNITS = _table("""km/h=kilometer(s) per hour; kph=kilometer(s) per hour; mph=mile(s) per hour;
    m/s=meter(s) per second; km/s=kilometer(s) per second; mpg=mile(s) per gallon;
    MPH=mile(s) per hour; MPG=mile(s) per gallon; km²=square kilometer(s); m²=square meter(s);
    m³=cubic meter(s); sq ft=square foot|square feet; sq mi=square mile(s);
    sq km=square kilometer(s); km=kilometer(s); cm=centimeter(s); mm=millimeter(s);
    nm=nanometer(s); µm=micrometer(s); m=meter(s); mi=mile(s); ft=foot|feet; yd=yard(s);
    kg=kilogram(s); mg=milligram(s); g=gram(s); lb-ft=pound-foot|pound-feet; lbs=pound(s);
    t=tonne(s); lb=pound(s); oz=ounce(s); ml=milliliter(s); mL=milliliter(s); L=liter(s);
    gal=gallon(s);
    hp=horsepower; HP=horsepower; bhp=brake horsepower; Nm=newton meter(s); rpm=R-P-M;
    kWh=kilowatt hour(s); kW=kilowatt(s); MW=megawatt(s); GW=gigawatt(s); W=watt(s); V=volt(s);
    Hz=hertz; kHz=kilohertz; MHz=megahertz; GHz=gigahertz; dB=decibel(s); kB=kilobyte(s);
    KB=kilobyte(s); MB=megabyte(s); GB=gigabyte(s); TB=terabyte(s); Mbps=megabit(s) per second;
    Gbps=gigabit(s) per second; fps=frame(s) per second; ms=millisecond(s); sec=second(s);
    secs=second(s); min=minute(s); mins=minute(s); hr=hour(s); hrs=hour(s); yrs=year(s);
    °C=degree(s) Celsius; °F=degree(s) Fahrenheit; °=degree(s); %=percent; ¢=cent(s);
    USD=dollar(s); EUR=euro(s); GBP=pound(s); €=euro(s)""")
CURRENCIES = _table("""US$=U-S dollar(s); $=dollar(s); £=pound(s); €=euro(s); ¥=yen; ₹=rupee(s);
    Rp=rupiah; USD=dollar(s); EUR=euro(s); GBP=pound(s)""")
SMALL_CHANGE = _table("US$=cent(s); $=cent(s); £=penny|pence; €=cent(s)")
SCALES = _table("""k=thousand; K=thousand; m=million; M=million; mn=million; b=billion;
    B=billion; bn=billion; T=trillion; tn=trillion; thousand=thousand; million=million;
    billion=billion; trillion=trillion""")

# "5m" is a length before a dimension, a preposition or a conjunction, whatever comes next.
AFTER_A_LENGTH = """tall|high|long|wide|deep|thick|across|apart|away|of|in|on|at|to|by|for|from|with
    |up|down|into|above|below|under|over|behind|towards|and|or|but|as"""

# A Roman numeral after one of these is a plain number; after a ruler's name it is "the Eighth".
NUMBERED = """War|Part|Chapter|Act|Scene|Book|Volume|Phase|Stage|Type|Class|Grade|Level|Mark|Mk
    |Title|Article|Section|Episode|Bowl|Apollo|Gemini|Saturn|Voyager|Artemis|Vatican|Division"""
RULERS = """Henry|Edward|George|William|Charles|James|Richard|Elizabeth|Mary|Louis|Philip|Napoleon
    |Frederick|Wilhelm|Nicholas|Alexander|Peter|Catherine|Ivan|Ramses|Ramesses|Thutmose|Amenhotep
    |Cleopatra|Ptolemy|Darius|Xerxes|Constantine|Justinian|Paul|Pius|Benedict|Leo|Gregory|Clement
    |Innocent|Urban|Julius|John|Francis|Ferdinand|Isabella|Felipe|Carlos|Alfonso|Gustav|Christian
    |Mehmed|Suleiman|Otto|Leopold|Joseph|Rama|Hassan|Abdullah|Moctezuma"""
RANKS = "King|Queen|Pope|Emperor|Empress|Tsar|Czar|Pharaoh|Sultan|Prince|Kaiser|Shah"
# After "Henry V." one of these starts a sentence; another word makes the V an initial.
OPENERS = "He|She|It|They|We|His|Her|Its|The|A|An|This|That|But|And|In|At|By|When|Then|Now|What|Who"
