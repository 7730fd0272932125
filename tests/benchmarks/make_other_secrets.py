"""Write conversations with fake secrets that make_secrets.py mostly lacks, in the same form.

Usage: python make_other_secrets.py OUT_DIR [--seed 1]

This script is model-written, without sight of the redactor. Every secret is random and opens
nothing, but scanners will take it for real: do not commit the output.
"""

import argparse
import base64
import json
import random
import re
import string
import uuid
from pathlib import Path

# A row is a kind and a text. ^ ends a line and {x8} is random: see fill(). The planted value is
# what stands between << and >>, or else the first random piece. A leading "$ " makes the text a
# command, "> " a user's message and ": " an assistant's. The rest is tool output.
SECRETS = r"""
mysql-flag $ mysql -h db.internal -u shop -p{p} orders
sshpass $ sshpass -p '{s}' ssh deploy@build.internal uptime
redis-flag $ redis-cli -h cache.internal -a {p} ping
docker-login $ docker login -u ci -p {p} registry.internal
password-stdin $ echo '{s}' | helm registry login charts.internal -u ci --password-stdin
long-flag $ mongosh --username reports --password {p} sales
sqlcmd $ sqlcmd -S db.internal -U sa -P '{s}' -Q 'SELECT 1'
ldap-bind $ ldapsearch -x -D cn=admin,dc=shop -w {p} -b dc=shop
keytool $ keytool -list -keystore release.jks -storepass {p}
openssl-pass $ openssl pkcs12 -export -in site.pem -out site.p12 -passout pass:{p}
chpasswd $ echo 'deploy:{s}' | sudo chpasswd
sudo-stdin $ echo '{p}' | sudo -S systemctl restart nginx
htpasswd $ htpasswd -b /etc/nginx/.htpasswd admin {p}
smbclient $ smbclient //files/share -U 'backup%{p}'
rabbitmq-user $ rabbitmqctl add_user worker {p}
kubectl-literal $ kubectl create secret generic db --from-literal=password={p}
github-secret $ gh secret set DEPLOY_TOKEN --body {x32}
aws-configure $ aws configure set aws_secret_access_key {b30}
azure-login $ az login --service-principal -u {u} -p '<<{a3}8Q~{a34}>>' --tenant shop
inline-variable $ PGPASSWORD={p} psql -h db.internal -U shop
short-variable $ export DB_PW='{s}'
fish-variable $ set -gx BILLING_TOKEN {x32}
shell-default $ ./migrate.sh "${DB_PASSWORD:-{p}}"
powershell-variable $ $env:SQL_PASSWORD = '{s}'
powershell-secure $ $login = ConvertTo-SecureString '{s}' -AsPlainText -Force
windows-setx $ setx MAPS_API_KEY {l24}
java-property $ java -Djavax.net.ssl.keyStorePassword={p} -jar shop.jar
wifi-flag $ nmcli device wifi connect Office password {p}
zip-flag $ unzip -P {p} payroll.zip
netrc machine files.internal login deploy password {p}
pgpass ==> .pgpass <==^db.internal:5432:orders:shop:{p}
npmrc //registry.internal/:_authToken={u}
redis-config port 6379^requirepass {p}^appendonly yes
ini-file [client]^user = shop^password = {s}
properties spring.datasource.username=shop^spring.datasource.password={s}
xml-element <server>^  <username>ci</username>^  <password>{p}</password>^</server>
xml-attribute <add key="SmtpPassword" value="{p}" />
plist <key>APIToken</key>^<string>{x32}</string>
yaml-name-value env:^  - name: DB_PASSWORD^    value: "{s}"
yaml-folded smtp:^  password: >-^    {p}^  port: 587
kubernetes-data kind: Secret^data:^  db-password: {e}
docker-config {"auths": {"registry.internal": {"auth": "{e}"}}}
dockerfile FROM mariadb:11^ENV MARIADB_ROOT_PASSWORD {p}
terraform-default variable "db_password" {^  type    = string^  default = "{s}"^}
ansible-inventory web1 ansible_user=deploy ansible_become_pass={p}
wireguard [Peer]^PresharedKey = {b32}^AllowedIPs = 10.8.0.2/32
wifi-config network={^  ssid="Office"^  psk="{p}"^}
haproxy userlist admins^  user ops insecure-password {p}
mount-options //files/share /mnt/share cifs username=backup,password={p},uid=1000 0 0
gradle signingConfigs {^  release {^    keyAlias 'upload'^    keyPassword '{p}'^  }^}
toml-passphrase [backup]^passphrase = "<<{w} {w} {w} {w} {w}>>"
csv-column host,username,password^db.internal,shop,{p}
python-keyword conn = pymysql.connect(host="db.internal", user="shop", passwd="{s}")
python-tuple reply = requests.get(url, auth=("admin", "{p}"))
python-login smtp.starttls()^smtp.login("mailer", "{s}")
python-fallback SECRET_KEY = os.getenv("SECRET_KEY", "{l40}")
python-subscript app.config["MAIL_PASSWORD"] = "{s}"
javascript-fallback const secret = process.env.JWT_SECRET || '{p}';
javascript-object createTransport({ auth: { user: 'mailer', pass: '{p}' } });
browser-test await page.fill('#password', '{s}');
go-assignment apiToken := "{x40}"
rust-constant const API_KEY: &str = "{l24}";
c-define #define WIFI_PASSWORD "{p}"
java-setter source.setUsername("shop");^source.setPassword("{s}");
php-define define( 'DB_PASSWORD', '{s}' );
php-array 'username' => 'shop',^'password' => '{s}',
sql-role CREATE ROLE reports WITH LOGIN PASSWORD '{s}';
sql-identified CREATE USER 'shop'@'%' IDENTIFIED BY '{s}';
sql-insert INSERT INTO accounts (login, password) VALUES ('admin', '{p}');
sql-result login | api_token^------+----------^admin | {x32}^(1 row)
odbc-string Driver={ODBC Driver 18};Server=db.internal;Uid=shop;Pwd={p};Encrypt=yes
oracle-login $ sqlplus shop/{a12}@db.internal:1521/ORDERS
go-dsn db, err := sql.Open("mysql", "shop:{p}@tcp(db.internal:3306)/orders")
cookie-header GET /account HTTP/1.1^Cookie: theme=dark; sessionid={l32}
set-cookie HTTP/1.1 302 Found^Set-Cookie: JSESSIONID={X32}; Path=/; HttpOnly
token-scheme GET /v1/me HTTP/1.1^Authorization: Token {x40}
vendor-header $ curl -H 'Ocp-Apim-Subscription-Key: {x32}' https://api.shop.example/v1
form-body $ curl -d 'username=admin&password={p}&remember=1' https://shop.example/login
signed-url https://files.shop.example/a.zip?X-Amz-Expires=900&X-Amz-Signature={x64}
one-time-seed otpauth://totp/Shop:admin?secret={B32}&issuer=Shop
generated-log INFO 1 --- [main] Using generated security password: {u}
argument-list DEBUG running ['pg-sync', '--user', 'shop', '--password', '{p}']
workflow-input - uses: codecov/codecov-action@v4^  with:^    token: {u}
shell-trace + sonar-scanner -Dsonar.projectKey=shop -Dsonar.token={x40}
parameter-store {"Name": "/shop/db/password", "Type": "SecureString", "Value": "{s}"}
azure-storage AccountName=shopfiles;AccountKey={b64};EndpointSuffix=core.windows.net
vault-table Key         Value^---         -----^password    {p}^username    shop
prose-login > You can log in to staging as admin / {p} and look for yourself.
prose-changed > I changed the root password to {p} this morning.
prose-token > Here is the token for the billing API: {x32}
markdown-label : The account is ready.^^- **User:** admin^- **Password:** `{s}`
markdown-table : | Service | User | Password |^|---|---|---|^| Grafana | admin | {p} |
vault-token $ vault login <<hvs.{a90}>>
doppler > Use <<dp.st.prd.{a43}>> to fetch the settings.
tailscale $ tailscale up --authkey <<tskey-auth-{a12}-{a32}>>
shopify > The shop gave me <<shpat_{x32}>> for the import.
databricks client = ApiClient(host, "<<dapi{x32}>>")
linear > Linear refuses <<lin_api_{a40}>> since Monday.
grafana Service account created. Copy this now: <<glsa_{a32}_{x8}>>
mailchimp client = MailChimp("<<{x32}-us14>>")
"""
PERSONAL = r"""
commit-trailer Signed-off-by: A Colleague <<<{n}@{w}works.com>>>
tagged-email > Send the report to <<{n}+shop@mail.{w}.co.uk>>, please.
mail-link <a href="mailto:<<{n}@{w}-labs.io>>">Write to us</a>
email-in-csv 17,<<{n}@{w}mail.net>>,active
linux-home   File "/home/{n}/shop/app.py", line 12, in main
mac-file-url at file:///Users/{n}/shop/index.mjs:4:11
windows-home PS C:\Users\{n}\source\shop> dotnet build
windows-escaped {"cwd": "C:\\Users\\{n}\\shop"}
windows-slashes Cannot open C:/Users/{n}/AppData/Local/shop.db
windows-mounted $ cd /mnt/c/Users/{n}/Downloads
"""
HARMLESS = r"""
port-flag $ docker run -p <<{d4}:{d4}>> shop/api
directory-flag $ mkdir -p <<build/{w}-{d4}>>
password-prompt $ mysql -u shop -p <<{w}_orders_{d2}>>
user-and-group $ docker run -u <<1{d3}:1{d3}>> shop/api
password-file $ restic backup --password-file <</etc/restic/{w}{d2}.txt>> /srv
command-substitution $ export API_TOKEN=<<$(cat /run/secrets/{w}{d2})>>
variable-flag $ sshpass -p "<<$DEPLOY_PASSWORD_{U4}>>" ssh build.internal
bearer-variable $ curl -H "Authorization: Bearer <<$TOKEN_{U4}>>" https://shop.example
secret-resource $ kubectl describe secret <<{w}-tls-{d4}>>
working-directory PWD=<</srv/{w}/release-{d4}>>
workflow-reference password: <<${{ secrets.DEPLOY_{U5} }}>>
template-reference db_password: "<<{{ vault_{w}_{d2} }}>>"
terraform-reference password = <<random_password.{w}_{d2}.result>>
secret-name tls:^  - secretName: <<{w}-cert-{d4}>>
placeholder API_KEY=<<replace-with-your-{w}-{w}-key>>
masked-value <<{w}_{w}_password: ********>>
password-policy <<{w}_password_min_length = 1{d1}>>
token-endpoint token_url: <<https://login.{w}.example/v{d1}/oauth/token>>
token-count {"usage": {"input_tokens": {d6}}}
object-key {"Key": "<<exports/{w}/{d8}.csv>>", "Size": 912}
cache-key - uses: actions/cache@v4^  with:^    key: <<linux-node-{x16}>>
storage-key const STORAGE_KEY = '<<{w}.settings.v{d2}>>';
idempotency-key Idempotency-Key: {u}
signing-key-id gpg: using RSA key {X40}
key-resource "KeyId": "arn:aws:kms:eu-west-1:{d12}:key/<<{u}>>"
host-fingerprint ED25519 key fingerprint is SHA256:{a43}.
public-key [Peer]^PublicKey = {b32}
code-variable connect(user=user, password=<<{w}_{w}_password>>)
code-call const token = <<await fetch{W}{W}Token(scope)>>;
code-type interface Login { credentials: <<{W}{W}Credentials>>; }
long-identifier class <<{W}OAuth2{W}V2ToS3ExportHandler>>(Base):
sql-parameter UPDATE accounts SET password = <<:new_{w}_{w}>> WHERE id = :id;
form-label "passwordHint": "<<Use at least {d2} characters>>"
login-failure FATAL: <<password authentication failed for user {w}{d2}>>
test-result PASS <<tests/{w}/token{d2}.test.ts>>
prose-state : The <<password is unchanged since build {d4}>>.
prose-advice > The <<token is refreshed every {d3} seconds>>, I think.
trace-header traceparent: <<00-{x32}-{x16}-01>>
request-id x-request-id: <<req_{a24}>>
payment-id {"object": "customer", "id": "<<cus_{a14}>>"}
pod-name <<token-service-{x9}-{l5}>>   1/1   Running   0   4d
go-checksum golang.org/x/oauth2 v0.21.0 h1:{b32}
pinned-action - uses: actions/checkout@{x40}
bundle-name dist/assets/<<PasswordReset-{a8}.js>>   4.1 kB
image-scale <img src="<<{w}-{d2}@2x.png>>">
package-version + <<@{w}/auth-token@{d1}.{d2}.0>>
service-unit Started <<worker@{w}{d2}.service>>.
web-route GET <</api/users/{d5}/tokens>> 200
preference-cookie Set-Cookie: <<theme={w}-{w}>>; Path=/
container-id Started container {x64}
"""
WORDS = ["birch", "heron", "amber", "quartz", "lagoon", "thistle", "walnut", "comet", "badger"]
NAMES = ["anouk", "devraj", "olamide", "sunniva", "mateus", "yerin", "zofia", "ciaran"]
DIGITS, LOWER, UPPER = string.digits, string.ascii_lowercase, string.ascii_uppercase
ALPHABETS = {"a": DIGITS + LOWER + UPPER, "l": DIGITS + LOWER, "d": DIGITS, "U": UPPER}
ALPHABETS |= {"x": DIGITS + "abcdef", "X": DIGITS + "ABCDEF", "B": UPPER + "234567"}
PASSWORDS = ["{W}{W}{d2}", "{w}-{w}-{d3}", "{a14}", "{l12}", "{w}{d4}", "{W}_{a6}"]
WITH_SYMBOLS = ["{W}{d4}!", "{a5}#{a7}", "{W}@{d4}", "{a4}${a4}*{a4}", "{a6}&{a3}%{a4}"]
PIECE = re.compile(r"\{([A-Za-z])(\d*)\}")
MARKED = re.compile(r"<<(?!<)(.+?)>>")
START_MS = 1_767_225_600_000
FILES = 6

rng = random.Random()


def fill(text: str) -> str:
    """Replace each piece, a letter and perhaps a length, with something random."""

    def piece(match: re.Match[str]) -> str:
        letter, size = match[1], int(match[2] or 0)
        if letter in ALPHABETS:
            return "".join(rng.choices(ALPHABETS[letter], k=size))
        return {
            "w": lambda: rng.choice(WORDS),
            "W": lambda: rng.choice(WORDS).title(),
            "n": lambda: rng.choice(NAMES) + fill(rng.choice(["{l4}", ".{l5}", "_{d4}"])),
            "p": lambda: fill(rng.choice(PASSWORDS)),
            "s": lambda: fill(rng.choice(WITH_SYMBOLS)),
            "u": lambda: str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            "b": lambda: base64.b64encode(rng.randbytes(size)).decode(),
            "e": lambda: base64.b64encode(fill("ci:{p}").encode()).decode(),
        }[letter]()

    return PIECE.sub(piece, text)


def plant(template: str, earlier: str) -> tuple[str, str]:
    """Give a text and its value, which does not occur in what was written earlier."""
    if not MARKED.search(template):
        template = PIECE.sub(r"<<\g<0>>>", template, count=1)
    while True:
        before, value, after = MARKED.split(fill(template))
        if value not in earlier:
            return (before + value + after).replace("^", "\n"), value


def messages_for(text: str) -> list[dict[str, object]]:
    if role := {"> ": "user", ": ": "assistant"}.get(text[:2]):
        return [{"role": role, "content": text[2:]}]
    command, output = (text[2:], "") if text.startswith("$ ") else (fill("./show {w}"), text)
    call = {"id": fill("call_{a24}"), "name": "Bash", "arguments": {"command": command}}
    return [
        {"role": "assistant", "content": "", "model": "acme-large", "toolCalls": [call]},
        {"role": "tool", "content": output, "toolCallId": call["id"], "toolName": "Bash"},
    ]


def document(number: int, texts: list[str]) -> str:
    rng.shuffle(texts)
    start = START_MS + number * 86_400_000
    turns = [turn for text in ["> Please check the setup.", *texts] for turn in messages_for(text)]
    conversation = {
        "id": f"conv_{START_MS}_other{number}",
        "title": "Check the setup",
        "createdAt": start,
        "updatedAt": start + (len(turns) - 1) * 4_000,
        "messages": [
            {"id": f"m{at}", **turn, "timestamp": start + at * 4_000}
            for at, turn in enumerate(turns)
        ],
    }
    head = {"curt": "curtis-conversation", "version": 1, "extensions": ["tool-linkage"]}
    return json.dumps({**head, "conversation": conversation}, indent="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write conversations with fake secrets.")
    parser.add_argument("out", type=Path, metavar="OUT_DIR")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng.seed(options.seed)
    tables = {"secrets": (SECRETS, 240), "personal": (PERSONAL, 30), "harmless": (HARMLESS, 260)}
    answers: dict[str, list[dict[str, str]]] = {group: [] for group in tables}
    texts: list[str] = []
    for group, (table, count) in tables.items():
        rows = table.strip().splitlines()
        rng.shuffle(rows)
        for at in range(count):
            kind, template = rows[at % len(rows)].split(" ", 1)
            text, value = plant(template, "\n".join(texts))
            assert json.dumps(value) == f'"{value}"'
            answers[group].append({"kind": kind, "value": value})
            texts.append(text)
    files = [document(number, texts[number::FILES]) for number in range(FILES)]
    written = "".join(files)
    assert all(entry["value"] in written for group in answers.values() for entry in group)
    options.out.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(files):
        (options.out / f"other-{number}.curt").write_bytes(text.encode())
    (options.out / "answers.json").write_bytes(json.dumps(answers, indent=1).encode())
    print(", ".join(f"{len(entries)} {group}" for group, entries in answers.items()))


if __name__ == "__main__":
    main()
