"""The table of what `--redact` looks for. To extend it, add a row.

A `Rule` is tried only near one of its `words`, and a `NamedRule` only after a name. A pattern
ignores case unless it says otherwise, and puts what must go in a group. Every repetition has a
bound. In an example, `{}` stands for a password, and `{40}` for 40 random letters and digits; the
tests fill those in and try each row.
"""

from typing import Literal, NamedTuple

Kind = Literal[
    "api-key",
    "password",
    "private-key",
    "secret",
    "email",
    "user",
    "text",
    "card",
    "iban",
    "ssn",
    "phone",
    "ip",
    "name",
    "address",
]
Syntax = Literal["shape", "value", "code", "prose"]


class Rule(NamedTuple):
    kind: Kind
    words: str
    """Lower-case texts, parted by `|`, one of which is on the line where a match begins."""
    pattern: str
    example: str
    syntax: Syntax = "value"
    """How far to trust a match. `shape`: always. `value`: unless it is a placeholder. `code`:
    unless it is that or a variable. `prose`: only if it does not look like a word either."""
    lines: int = 1
    """How many lines a match may span."""


class NamedRule(NamedTuple):
    """A value that follows the name of a credential, which `NAME` describes."""

    pattern: str
    """Begins right after the name."""
    example: str
    syntax: Syntax = "value"
    before: str = ""
    """What must come before the name on its line."""
    word: str = ""
    """A lower-case text without which the pattern cannot match, and so is not tried."""


# The start of a line, after any line number or diff sign.
LINE = r"^[ \t]{0,40}+(?:\d{1,7}[\t→:|][ \t]{0,40}+)?(?:[+>-][ \t]{0,40}+)?"
# A string in quotes, which may be escaped as in JSON within JSON.
QUOTED = (
    r"""(?:[bru@]?(?:""(?="))?\\{0,3}"((?:[^"\\\n]|\\(?!\\{0,2}")){1,4000}+)\\{0,3}"|"""
    r"""[brun$]?(?:''(?='))?'([^'\n]{1,4000}+)'|`([^`\s]{1,400}+)`)"""
)
# One word of a shell command.
WORD = rf"""(?:{QUOTED}|((?!-)(?:[^\s"'`\\]|\\(?![nrt"\\])){{1,4000}}+))"""
# The rest of a command, up to a flag.
THEN = r"\b(?:[^\n|;&]|(?<=\\)\n){0,300}?[ \t]"
# Each NAME has one of these in it.
NAME_WORDS = "pass|pw|secret|token|key|cred|auth|psk|pat|pin|salt|pepper|jwt|bearer|community|mnemonic|phrase|code|kennwort|contrase|senha"
# The end of a name that holds a credential, such as DB_PASSWORD or clientSecret.
NAME = (
    r"(?:pass(?:w(?:or)?d|wort|phrase|code|key)s?|(?:(?<![a-z])|(?-i:(?=P)))(?:pass|pwd?|psk|pat|pin)"
    r"|(?:db|pg|ssh|store|key|root|admin|user|smtp|mail|ftp|bind|require|my|new)(?:pass|pwd?)"
    r"|secrets?|tokens?|cred(?:ential)?s?|(?<![a-z])(?:auth|salt|pepper|jwt|bearer|mnemonic)"
    r"|(?:api|access|secret|private|priv|signing|sign|encryption|enc|crypto|master|license|licence"
    r"|account|app|application|auth|client|consumer|subscription|service|role|session|shared"
    r"|storage|admin|write|read|deploy|server|hmac|aes|jwt|unseal|recovery|routing|integration"
    r"|ingest|ingestion|functions|developer|webhook|agent|product|activation|secondary)[ _.-]?keys?"
    r"|(?-i:[A-Z0-9]_KEYS?)|masterauth|community|kennwort|contraseña|senha|seed[ _-]?phrase"
    r"|(?:recovery|backup|auth|access)[ _-]?codes?)"
    r"(?:[_.-]?(?:base|data|value|string|b64|base64|hex|hash|plain|text|old|new|prod|dev|test"
    r"|live|staging|confirm|confirmation|v?\d{1,2}))?"
)
# The name of the three or four digits on a card.
CARD_CODE = r"(?:cv[vc]2?(?:[ _-]?(?:code|number))?|security[ _-]?code)"
# What can close a name: a quote, a bracket or Markdown's bold.
_CLOSE = r"""\\{0,3}["'`]?\]?\*{0,2}"""
# The type in a declaration: `: str | None`, `: &'static str`, ` As String`, ` string` or `[32]`.
_TYPE = (
    r"(?::[ \t]?(?:&'static )?[\w.&\[\]?]{1,30}(?: \| \w{1,12})?|(?: as)?[ \t]string|\[\w{0,20}\])?"
)
# What can wrap a string in code, as in `Secret("...")`, `String::from("...")` or `["..."]`.
_WRAPPER = r"(?:(?!require|import)(?:new |String::|\[\])?\w{1,20}\(|\[)?"
# Up to four other members of the same object or tag, none of which names something else.
_SIBLINGS = (
    r"""(?:[\s,]{1,60}+\\?["']?(?!name|key)\w{1,30}+\\?["']?[ ]?[:=][ ]?"""
    r"""(?:\\?["'][^"'\n\0]{0,200}+["']|[\w.:/-]{1,200}+)){0,4}?[\s,]{1,60}+\\?["']?"""
)
_B62, _B64 = "[A-Za-z0-9]", "[A-Za-z0-9_-]"


def vendor(prefixes: str, rest: str, example: str) -> Rule:
    """A key that is known by how it begins. A line end that is escaped also begins a word."""
    choices = prefixes.replace(".", r"\.").replace("/", r"\/")
    pattern = rf"(?-i:(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%3D)|(?<=%20))((?:{choices}){rest}))"
    return Rule("api-key", prefixes.lower(), pattern, example, "shape")


# fmt: off
RULES = [
    # Keys that are known by their shape
    vendor("sk-|pk-lf-|rk-", rf"(?=[A-Za-z_-]{{0,60}}\d|ant-|proj-){_B64}{{20,400}}", "sk-ant-{40}"),
    vendor("sk_live_|sk_test_|rk_live_|rk_test_|whsec_", rf"{_B62}{{16,300}}", "sk_live_{40}"),
    vendor("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"\w{30,300}", "ghp_{36}"),
    vendor("glpat-|glrt-|gldt-|glptt-|glsa_|glc_", r"[\w.=-]{19,400}[\w=]", "glpat-{20}"),
    vendor("gsk_|hf_|npm_|r8_|xai-|pplx-|nvapi-|tvly-|csk-", rf"{_B62}{{30,200}}{_B64}{{0,99}}", "hf_{34}"),
    vendor("AIza|GOCSPX-|ya29.|1//0", r"[\w.-]{25,2000}[\w-]", "AIza{35}"),
    vendor("AKIA|ASIA|ABIA|ACCA", r"[A-Z0-9]{16}(?![A-Za-z0-9])", "AKIA{16:A}"),
    vendor("xoxb-|xoxp-|xoxa-|xoxr-|xoxs-|xoxe-|xoxc-|xapp-", r"\d[\w-]{10,300}", "xoxb-1{30}"),
    vendor("pypi-AgE|dckr_pat_|dop_v1_|doo_v1_|rubygems_|lin_api_|figd_", rf"{_B64}{{20,900}}", "dckr_pat_{27}"),
    vendor("shpat_|shpss_|shpca_|sbp_|sb_secret_|ntn_|PMAK-|NRAK-|sq0atp-|sq0csp-", rf"{_B64}{{20,200}}", "shpat_{32}"),
    vendor("ATATT|tskey-|sntrys_|sntryu_|pscale_pw_|pscale_tkn_|lsv2_|pcsk_|xkeysib-", r"[\w=+/-]{20,900}", "tskey-{30}"),
    vendor("hvs.|hvb.|dp.st.|dp.pt.|dt0c01.|SG.|cfat_|AGE-SECRET-KEY-", rf"(?:\w{{1,24}}\.)?{_B64}{{20,900}}(?:\.{_B64}{{20,99}})?", "SG.{22}.{43}"),
    vendor("dapi|key-|SK|pul-", r"[0-9a-f]{32,40}(?:-\d)?(?![A-Za-z0-9])", "dapi{32:x}"),
    vendor("eyJ", rf"{_B64}{{8,4000}}+(?:\.{_B64}{{0,8000}}+){{1,3}}\.{_B64}{{8,2000}}", "eyJ{20}.{30}.{43}"),
    Rule("api-key", ":aa", r"(?-i:(\d{8,10}:AA[\w-]{30,40}))", "7123456789:AA{33}", "shape"),
    Rule("api-key", "-us", r"\b([0-9a-f]{32}-us\d\d?)\b", "{32:x}-us14", "shape"),
    Rule("secret", "hooks.slack.com", r"hooks\.slack\.com/\w{1,12}/(?:\w{1,20}/){2,3}(\w{16,60})", "https://hooks.slack.com/services/T1/B1/{24}"),
    Rule("secret", "hook|hc-ping", r"(?:hooks?|webhookb2|hc-ping\.com)/(?:[\w@-]{1,80}/){0,4}((?=[a-z_-]{0,20}\d)[\w-]{20,200})", "https://discord.com/api/webhooks/1/{60}"),
    Rule("password", "$2a$|$2b$|$2y$|$argon2|$6$|$5$|$1$|$y$|$apr1$|$scrypt", r"(\$(?:2[aby]|argon2\w{1,2}|[156y]|apr1|scrypt)\$[\w$./+=,]{20,300})", "root:$6${8}${40}:1", "shape"),
    # HTTP
    Rule("password", "://", r"://[^\s/:@\"'<>]{0,100}+(?:@[\w.-]{1,80})?:([^\s\"'<>]{1,200}?)@[\w\[$%{][^\s@/\"']{0,200}+(?!@)", "postgres://shop:{}@db/shop"),
    Rule("secret", "://", r"://([\w-]{20,200})@", "https://{32:x}@errors.example/1"),
    Rule("password", "@tcp(|@unix(", r"\w:([^\s:\"'`]{1,100})@(?:tcp|unix)\(", "shop:{}@tcp(db:3306)/shop"),
    Rule("secret", "authorization", rf"authorization{_CLOSE}[ \t]{{0,9}}(?:[:=,]>?)?[ \t]{{0,9}}\\{{0,3}}[\"'`]?(?:[a-z-]{{3,20}}[ ](?:\w{{1,12}}=\\?\"?(?=[\w-]))?)?([\w.~+/:|!-]{{8,4000}}+={{0,2}})", "Authorization: Token {20}", "prose"),
    Rule("secret", "bearer|basic", r"\b(?:bearer|basic)(?:[ \t]|%20)([\w.~+/|-]{12,4000}+={0,2})", "Bearer {20}", "prose"),
    Rule("secret", "key=|code=|sig=|signature=|appid=|ticket=|hmac=", r"[?&;](?:amp;)?(?:key|code|sig|(?:x-\w{1,9}-)?signature|appid|ticket|hmac)=([\w%.~+/=-]{16,2000})", "/map?key={20}&z=1", "prose"),
    Rule("secret", "session=|sid=|sessionid=|me=|srf=", r"(?:session(?:id)?|sessid|(?<![a-z])sid|remember_?me|[cx]srf)=([\w%.~+/|:=-]{16,4000})", "Cookie: a=1; sessionid={20}", "prose"),
    # Commands
    Rule("password", "curl|http |https |xh ", rf"\b(?:curl|https?|xh){THEN}(?:-[a-z]{{0,3}}u|--(?:proxy-)?user|-a|--auth)[ =]?\\?[\"']?[^\s:\"']{{0,100}}:((?!//)[^\s\"'\\]{{1,200}})", "curl -u admin:{} host", lines=6),
    Rule("secret", "curl", rf"\bcurl{THEN}(?:-u|--user)[ =]?[\"']?([\w-]{{16,200}}):[\"']?\s", "curl -u {20}: host", "prose", 6),
    Rule("password", "mysql|mariadb|7z|rar ", rf"\b(?:mysql\w{{0,9}}|mariadb[\w-]{{0,9}}|7z[az]?|(?:un)?rar){THEN}(?-i:-p){WORD}", "mysql -u root -p{} shop", lines=4),
    Rule("password", "sshpass|login|mongo|cqlsh|rabbitmq|cypher-shell|crackmap|nxc |smbmap|influx|couchbase|security ", rf"\b(?:sshpass|login|mongo\w{{0,9}}|cqlsh|rabbitmqadmin|cypher-shell|crackmapexec|nxc|smbmap|influx|couchbase-cli){THEN}(?-i:-p)[ =]?{WORD}(?<!\d:\d\d\d\d\d)", "docker login -u me -p {}", lines=4),
    Rule("password", "sqlcmd|bcp |zip|mosquitto_|ipmitool|isql|osql", rf"\b(?:sqlcmd|bcp|(?:un)?zip|mosquitto_\w{{3}}|ipmitool|[io]sql){THEN}(?-i:-P)[ ]?{WORD}", "sqlcmd -U sa -P {}", lines=4),
    Rule("password", "redis-cli|valkey-cli", rf"\b(?:redis|valkey)-cli{THEN}(?:-a|auth)[ ]{WORD}", "redis-cli -a {} ping"),
    Rule("password", "ldap|security ", rf"\b(?:ldap[a-z]{{3,9}}|security add-\w{{1,9}}){THEN}(?-i:-w|-s(?= \S{{8}}))[ ]{WORD}", "ldapsearch -D cn=me -w {}", lines=4),
    Rule("password", "openssl|ssh-keygen", rf"\b(?:openssl|ssh-keygen){THEN}(?:(?-i:-k|-K|-N|-P)[ ]|-pass\w{{0,3}} [\"']?pass:|-hmac[ ]){WORD}", "openssl enc -k {}"),
    Rule("password", "snmp", rf"\bsnmp[a-z]{{3,9}}{THEN}(?-i:-[cAX])[ ]{WORD}", "snmpwalk -v2c -c {} host"),
    Rule("password", "smbclient|rpcclient|lftp", rf"\b(?:smbclient|rpcclient|lftp){THEN}(?:-u|--user)[ =]?[\"']?[^\s%,]{{1,80}}[%,]([^\s\"']{{1,200}})", "smbclient //a/b -U me%{}"),
    Rule("password", "htpasswd|add_user|change_password|net use|wpa_passphrase", rf"\b(?:htpasswd(?: -\w{{1,6}}){{1,3}}(?: \S{{0,99}}[./]\S{{1,99}})?|add_user|change_password|net user?(?: \w:)?(?: \\\\\S{{1,99}})?|wpa_passphrase) \S{{1,99}} (?![/|>&]){WORD}", "htpasswd -b .htpasswd me {}"),
    Rule("password", "sqlplus|expdp|impdp|rman|thin:|connect ", r"(?:\b(?:sqlplus|expdp|impdp|rman target|connect)(?: -\w{1,9})? |thin:)\w{1,40}/\"?([^\s@\"]{4,100})\"?(?:@| as )", "sqlplus shop/{}@db"),
    Rule("password", "sudo |-stdin|with-token|passwd|cryptsetup|passphrase-fd|kinit", rf"\b(?:echo|printf)(?: -\w| [\"']%s[\"'])? (?:[\"']?\w{{1,40}}:(?=[^\n|]{{1,200}}\|[^\n]{{0,9}}chpasswd))?{WORD}[\"']?[ ]?\|[^\n|]{{0,200}}?(?:(?-i:sudo -k?S)|-stdin|with-token|passwd|cryptsetup|passphrase-fd|kinit)", "echo {} | sudo -S ls"),
    Rule("password", "<<<", rf"(?:(?-i:sudo -k?S)|-stdin|with-token)[^\n<]{{0,200}}<<<[ ]?{WORD}", "sudo -S ls <<< {}"),
    Rule("password", "securestring", rf"ConvertTo-SecureString(?: -\w{{1,12}}){{0,3}} {WORD}", "ConvertTo-SecureString '{}' -AsPlainText"),
    Rule("secret", "secret|securestring", rf"\b(?:secret|SecureString){THEN}(?:--(?:body|value|secret-string)|-b)[ =]{WORD}", "gh secret set DEPLOY --body {}"),
    Rule("secret", "vault login|vault operator|authtoken", rf"\b(?:vault (?:login|operator unseal)|authtoken) {WORD}", "vault login {20}", "prose"),
    Rule("password", "az sql|az vm|az postgres|az mysql|twine ", rf"\b(?:az (?:sql|vm|postgres|mysql)|twine){THEN}(?-i:-p)[ ]{WORD}", "twine upload -u me -p {}", lines=4),
    Rule("password", "freerdp", rf"freerdp\d?{THEN}/p:{WORD}", "xfreerdp /u:me /p:{}"),
    Rule("password", "mc alias", rf"\bmc alias set(?: \S{{1,200}}){{3}} {WORD}", "mc alias set local http://store me {}"),
    Rule("password", "base64", r"\b(?:echo|printf)(?: -n)? [\"']?[\w.@-]{1,60}:([^\s\"']{1,200})[\"']? ?\| ?base64", "echo -n me:{} | base64", "prose"),
    # Configuration
    Rule("secret", "password_|secret_|api_key_|token_", rf"(?-i:(?:PASSWORD|SECRET|API_KEY|TOKEN)_(?!ID|NAME|ARN|HASHER|ALG|VERSION|EXPIR|TTL|TIME|LIFE|MAX)[A-Z]{{2,20}})={WORD}", "DB_PASSWORD_READONLY={}", "prose"),
    Rule("password", "option key", rf"\boption key {QUOTED}", "option key '{}'", "prose"),
    Rule("secret", "primarykey|primarymasterkey", r"primary(?:master)?key\\?\": ?\\?\"([a-z0-9+/]{40,200}={0,2})", '"primaryKey": "{44}"', "shape"),
    # Databases
    Rule("password", "set password", rf"\bset password for \S{{1,200}} ?= ?(?:password\()?{QUOTED}", "SET PASSWORD FOR me = '{}';"),
    Rule("password", "identified", rf"\bidentified(?: with \w{{1,40}})? (?:by|as)[ \t]{{1,9}}N?(?=\\?[\"']){QUOTED}", "CREATE USER shop IDENTIFIED BY '{}';"),
    Rule("password", "identified", r"\bidentified by ([^\s;\"']{4,100})", "ALTER USER shop IDENTIFIED BY {};", "prose"),
    Rule("password", "auth |acl ", rf"(?:(?-i:\bAUTH)(?: [a-z]{{1,20}}(?= )| PLAIN)? |\bACL SETUSER [^\n>]{{1,200}}>){WORD}", "127.0.0.1:6379> AUTH {}", "prose"),
    Rule("password", ":543|:643|:*:", rf"{LINE}[\w.*-]{{1,200}}:(?:[56]43\d|\*):[\w*-]{{1,64}}:[\w*.@-]{{1,64}}:(\S{{1,200}})", "db:5432:shop:me:{}"),
    # Code and prose
    Rule("password", "auth(|auth=|auth =|login(|credential(|credentials(|connect(|connection(|authentication(", rf"(?:auth\w{{0,16}}[ ]?=?[ ]?|login|credentials?|connect(?:ion)?)[(\[](?:[^()\n,]{{1,200}},[ ]?){{1,2}}{QUOTED}[ ]?[,)\]]", 'smtp.login("me", "{}")', "prose"),
    Rule("password", "login |username |snmp-server|enable ", rf"\b(?:(?:login|username) \S{{1,99}}(?: privilege \d\d?)? (?:password|secret)|enable (?:secret|password)|snmp-server community)(?: \d)? {WORD}", "machine a login me password {}", "prose"),
    Rule("secret", "key:|key=|key =|key\"|key'|key1|key2", r"(?<![\w-])key\d?\\?[\"']?[ ]{0,20}[:=][ ]{0,20}\\?[\"']?((?=[a-z+]{0,12}\d)[a-z0-9+]{24,400}+={0,2})(?![.(/_-])", "key: 1{32:x}", "prose"),
    Rule("password", "login|log in|sign in|creds|credentials", rf"\b(?:log ?in|sign in|cred(?:ential)?s)(?: \w{{1,12}}){{0,4}}?(?::| with| as| are| is) `?[\w.@-]{{1,60}}`?(?: ?/ ?|:(?!//)){WORD}", "The login is admin / {}", "prose"),
    Rule("password", " password", rf"(?<!\S){WORD} (?:as|is|for) (?:the|my|your|our) (?:\w{{1,20}} ){{0,2}}password", "Use {} as the password", "prose"),
    Rule("password", "wifi.begin(|pdo(|mysqli(|jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(", rf"\b(?:(?:wifi\.begin|jwt\.\w{{4,6}})\(|(?:pdo|mysqli)\([^()\n,]{{1,200}},)[^()\n,]{{1,200}},[ ]?{QUOTED}", 'WiFi.begin("Shop", "{}")', "prose"),
    Rule("password", "bcrypt.", rf"\bbcrypt\.(?:hash|compare|checkpw)\w{{0,4}}\({QUOTED}", 'bcrypt.hash("{}", 10)', "prose"),
    Rule("password", "password", rf"\b(?:typ|enter|fill|past|put)\w{{0,3}} (?:in )?(?:text )?{WORD} (?:in|into|in to) (?:the |element )?[\"'#]?(?:\w{{1,20}} )?password[\"']?(?: (?:field|box|input|textbox|prompt)|(?<=[\"'])|$)", 'Typed "{}" into the Password field', "prose"),
    Rule("secret", "value=|value:|value =|value :|value\"|value'|value\\", rf"value\\?[\"']?[ ]?[:=][ ]?{QUOTED}{_SIBLINGS}(?:name|key|type)\\?[\"']?[ ]?[:=][ ]?\\?[\"'][\w./-]{{0,80}}?(?:password|secret|api_?key)\\?[\"']", "{'Value': '{}', 'Name': '/db/password'}", "prose", 4),
    # People
    Rule("password", "cvv|cvc|security", rf"{CARD_CODE}{_CLOSE}[ \t]{{0,9}}(?:[:=]>?\*{{0,2}}|is|[,>])?[ \t]{{0,9}}\\{{0,3}}[\"'`]?(?<![a-z])(\d{{3,4}})(?![\w-]|\.\d)", "CVV: {3:0}", "shape"),
    Rule("email", "@|%40", r"(?:(?<=\\[nrt])|(?<![\w.+\\-]))(\w[\w.+-]{0,63}+(?:@|%40)(?:[a-z0-9][\w-]{0,62}+\.){1,6}[a-z]{2,24}+)(?![\w(]|:[\w~/])", "ada@mail.test", "shape"),
    Rule("user", "home|users|documents and", r"(?:(?<![\w.])|(?<=\\[nrt])|(?<=/mnt/\w)|(?<=/\w)|(?<=/var)|(?<=/export)|(?<=/Data)|(?<=\s-\w))(?:/|\\/|%2F)(?-i:home|Users)(?:/|\\/|%2F)([^\W\d][\w.-]{0,39}(?<!\.))", "/home/{8:a}/shop", "shape"),
    Rule("user", "users|home|documents and", r"(?:\\(?:users|home|documents and settings)\\{1,4}|:/users/)(\w[\w.-]{0,39}(?: \w[\w.-]{0,39}(?=[\\/]))?(?<!\.))", "C:\\Users\\{8:a}\\shop", "shape"),
    Rule("user", "-home-|-users-", r"(?<![a-z0-9])-(?-i:home|Users)-([^\W\d]\w{1,39})", "projects/-home-{8:a}-shop", "shape"),
]

# A word with more than letters in it. Looking for that first spares judging ordinary words.
_ODD = r"(?=\S[^\s]{0,40}?(?-i:[^a-z\s.,]))"
_NEXT_LINE = r"[\s,]{1,60}+(?:\d{1,7}[\t→]\s{0,60}+)?"

NAMED_RULES = [
    # Configuration, code and logs
    NamedRule(rf"{_CLOSE}{_TYPE}[ \t]{{0,40}}+(?:[:?]?=(?!=)>?|:(?!:)|[=!]==?|<-)\*{{0,2}}[ \t]{{0,40}}+{_WRAPPER}{QUOTED}", 'db_password = "{}"'),
    NamedRule(rf"{_CLOSE}(?:[ \t]{{0,40}}+(?:[:?]?=(?!=)|:(?=[ \t*-]))\*{{0,2}}|%3D)[ \t]{{0,40}}+((?:[^\s\"'`\\;&]{{1,400}}+|[;&](?![\w .-]{{1,40}}=|\s|$)|\\(?![nrt\"\\])){{1,20}}+)", "DB_PASSWORD={}", "code"),
    NamedRule(rf"[\"'`][ ]?(?:,|\]?\)?[ ](?:\|\||\?\?|or))[ ]?(?:default[ ]?=[ ]?)?{QUOTED}[ ]?[);\n]", "define('DB_PASSWORD', '{}');", "prose"),
    NamedRule(rf"(?:\([ ]?|[ ](?:\|\||\?\?)[ ]){QUOTED}", 'builder.setPassword("{}")', "prose"),
    NamedRule(rf"(?:[ \t]{{1,60}}+\d)?[ \t]{{1,60}}+{WORD}(?=[ \t;\r]{{0,9}}$)", "requirepass {}", "prose", before=rf"{LINE}(?:#define )?"),
    NamedRule(rf"[ \t]{{0,40}}+[|│][ \t]{{1,40}}+{WORD}(?=[ \t\r]{{0,80}}+(?:[|│]|$))", "| password | {} |", "prose"),
    NamedRule(r"(?: [^<>\n]{0,80}+)?\\?[\"']?>\s{0,40}+(?:<!\[CDATA\[)?([^<>\s\]]{1,4000}+)\s{0,40}+(?:\]\]>)?</", "<password>{}</password>", "prose", word="</"),
    NamedRule(r"</key>\s{0,40}+<string>([^<\n]{1,400})", "<key>Password</key><string>{}</string>", word="</key>"),
    NamedRule(rf"\\?[\"']?{_NEXT_LINE}\\?[\"']?\w{{0,9}}value\\?[\"']?[ ]{{0,20}}[:=][ ]?{WORD}", '<add key="ApiKey" value="{}"/>', "code"),
    NamedRule(rf"\" \{{[^{{}}\0]{{0,300}}?\bdefault[ ]{{0,20}}=[ ]{QUOTED}", 'variable "db_password" {\n  default = "{}"', word="default"),
    NamedRule(rf":[ ]{{1,9}}[|>]-?\r?(?=\n){_NEXT_LINE}(\S{{6,4000}}+)\r?$", "password: >-\n  {}", "prose"),
    NamedRule(r"(?:(?<=password)|(?<=secret)):\r?\n[ ]{0,9}(?:\d{1,7}[\t→])?[ ]{1,40}+([^\s:]{6,400}+)\r?$", "password:\n  {}", "prose"),
    NamedRule(rf"(?:(?<=password)|(?<=/pass)|(?<=-token)|(?<=-key)):(?![:/]){_ODD}{WORD}", "PRIVATE-TOKEN:{20}", "prose"),
    NamedRule(rf"(?:[\"']\]?[\"']?\))?(?:\.(?:equals|fill|type|send_?keys)\(| \{{ ){QUOTED}", 'page.getByLabel("Password").fill("{}")', "prose"),
    NamedRule(rf"\\?[\"']?{_SIBLINGS}\w{{0,9}}value\\?[\"']?[ ]?[:=][ ]?(?:{QUOTED}|([^\s\"'\\]{{1,400}}+)\r?$)", "Name: /db/password\nType: SecureString\nValue: {}", "prose", before=r"(?:name|key|type|id)\\?[\"']?[ ]?[:=][ ]?\\?[\"']?"),
    NamedRule(rf"(?<=password)[\"']?(?: (?:field|box|input|textbox)[\"']?(?: with|:|, text:)|(?: \[[\w=]{{1,20}}\]){{1,3}}:| ?\}}\)\.(?:fill|type)\() ?{WORD}", 'textbox "Password" [ref=e3]: {}', "prose", word="password"),
    # Commands and SQL
    NamedRule(rf"(?:[ \t]{{1,9}}|\\?[\"'],[ ]?(?=\\?[\"']))(?:pass:)?{WORD}", "deploy --db-password {}", "value", before=r"-(?<![\w-]-)-?"),
    NamedRule(rf"[\"']?{THEN}--value[ =]{WORD}", "put-parameter --name /db/password --value {}", before=r"--name[ =][\"']?", word="--value"),
    NamedRule(rf"[\"']?[ \t]{{1,9}}(?!=){_ODD}{WORD}", "aws configure set aws_secret_access_key {}", "prose", before=r"\b(?:set(?:x|env)?(?: -\w{1,3}){0,2}|(?-i:ENV|ARG)) [\"']?"),
    NamedRule(rf"(?:(?<=password)|(?<=secret))[ \t]{{1,9}}N?(?=\\?[\"']){QUOTED}", "ALTER ROLE shop PASSWORD '{}';"),
    # Prose
    NamedRule(rf"(?<=password)(?:'s| -| for '[^'\s]{{1,200}}':) {_ODD}{WORD}", "Password - {}", "prose", word="password"),
    NamedRule(rf"(?:\*\*)?(?: [^\s:=]{{1,60}}+){{0,7}}?(?: (?:is|was|to|be|ist|es|est)(?: now| still| just)?:?|:| ->) \*{{0,2}}{_ODD}{WORD}", "The password for staging is {}", "prose"),
    NamedRule(rf" \*{{0,2}}{_ODD}(?![\w-]{{1,40}}=\w){WORD}", "Log in as admin with password {}", "prose"),
]


# Words that are left as they are, though a rule has found them


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a credential's name is set to in a schema or a switch, as in `password: required`.
NOT_VALUES = _words("""
    true false none null nil yes no on off undefined required optional string str bytes int bool
    password passwd pass pwd secret token key bearer basic include omit same-origin default hidden
    unset empty enabled disabled read write inherit env auto any prompt ask
""")

# Home folders that are nobody's own.
SHARED_ACCOUNTS = _words("""
    user username users me you name yourname shared public default all guest runner ubuntu node
    linuxbrew vscode app root admin administrator ec2-user jovyan index
""")

# Passwords and user names that also occur innocently. They go only where a rule finds them.
COMMON_VALUES = _words("""
    postgres postgresql default testing docker redis123 grafana jenkins keycloak rabbitmq elastic
    minioadmin mariadb oracle development production 123456 test data work home code
""")

# The names that give a .curt its shape, which `--redact-text` must not change.
FORMAT_KEYS = _words("""
    curt version conversation generator extensions title createdAt updatedAt messages role content
    timestamp model provider thinking toolCalls name arguments usage tokens cost toolName isError
    stopReason errorMessage kind party swarmRole id toolCallId tool_call_id leaderId agentId
    leaderToolCallId input output total totalTokens cacheRead cacheWrite
""")
