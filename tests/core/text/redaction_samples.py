"""Texts with and without credentials. In a syntax, § stands for the secret."""

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb7V"
HEX = "9f86d081884c7d659a2feaa0c55ad015"


def lines(text):
    """Return the samples in a text, one to a line, where ¶ stands for a line break."""
    return [line.replace("¶", "\n") for line in text.strip("\n").split("\n")]


def comes_before_its_name(syntax):
    """Return whether a syntax has the secret first, where only a short one is looked for."""
    return syntax.startswith(("Use §", "- value", '{"value"', "echo"))


PASSWORD_SYNTAXES = lines(r"""
smtp://me@example.com:§@host
postgres://u:§@h/db?application=a@b
mongodb+srv://u:§@a.test,b.test/db
redis://:§@cache:6379
"postgres:\/\/u:§@h\/db"
[db](amqp://guest:§@[::1]/)
https://u:§@registry.test/@scope/name
app:§@tcp(db:3306)/app
sqlplus scott/§@db:1521/orcl
jdbc:oracle:thin:scott/§@//db/orcl
jdbc:mysql://db/app?user=app&password=§&ssl=true
Server=db;Uid=sa;Pwd=§;Initial Catalog=app
host=db user=app password=§ sslmode=require
DB_PASS=§ ./serve
DB_PASSWORD_PROD=§
PGPASSWORD=§ psql
MYSQL_PWD=§
DBPW=§
JWT_SECRET=§
export ADMIN_PASSWORD_2="§"
$env:DB_PASS = "§"
ENV DB_PASSWORD §
DB_PASSWORD ?= §
password: ${DB_PASSWORD:-§}
-Dspring.datasource.password=§
helm install --set auth.rootPassword=§,auth.user=app
db:¶  pass: §¶  port: 5432
password: § # rotate
password: >-¶  §¶user: ann
[client]¶password = §¶user = ann
{"user":"ann","password":"§"}
{\"password\": \"§\"}
{\\\"password\\\":\\\"§\\\"}
{&quot;password&quot;:&quot;§&quot;}
"env": "DB_PASS=§\nPORT=80"
'password' => '§',
:password => "§"
password <- "§"
password := "§"
password = '''§'''
password: Optional[str] = "§"
Dim password As String = "§"
config["password"] = "§"
if password == "§":
const password =¶  "§";
password = SecretStr("§")
const pw = process.env.DB_PASSWORD || "§";
os.environ.get("DB_PASSWORD", "§")
define('DB_PASSWORD','§');
props.put("password", "§");
builder.password("§")
source.setPassword("§");
HTTPBasicAuth("ann", "§")
server.login("ann@mail.test", "§")
DriverManager.getConnection(url, "app", "§")
mysqli_connect("db", "app", "§", "shop")
<password>§</password>
<wsse:Password Type="text">§</wsse:Password>
<password><![CDATA[§]]></password>
<property name="db.password">§</property>
<add key="Password" value="§" />
<input type="password" name="pw" value="§">
<key>Password</key>¶<string>§</string>
- name: DB_PASSWORD¶  value: "§"
- name: DB_PASSWORD¶  value: §
- value: §¶  name: DB_PASSWORD
{"name": "DB_PASSWORD", "value": "§"}
{ name = "DB_PASSWORD", value = "§" }
ParameterKey=DBPassword,ParameterValue=§
variable "db_password" {¶  type = string¶  default = "§"¶}
ALTER ROLE app WITH ENCRYPTED PASSWORD '§';
create user app with password '§';
CREATE LOGIN app WITH PASSWORD = N'§';
ALTER USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY '§';
SET PASSWORD FOR 'a'@'localhost' = '§';
machine host.test login ann password §
requirepass §
mysql --user app --password § shop
mysql --password=§ shop
run(["mysql", "--password", "§"])
mysqldump -u app -p§ shop
mysql -u app \¶  -p'§' shop
curl -sS -u ann:§ https://host.test
curl --user "ann:§" https://host.test
curl -su ann:§ host.test
http -a ann:§ host.test
sshpass -p § ssh -p 2222 host
docker login -u ann -p § registry.test
echo "§" | docker login --password-stdin
echo 'root:§' | chpasswd
redis-cli -a § ping
mongosh -u app -p §
sqlcmd -S db -U sa -P §
ldapsearch -x -w § -b dc=test
smbclient //host/share -U ann%§
htpasswd -bc users ann §
rabbitmqctl add_user ann §
keytool -list -storepass §
openssl rsa -passin pass:§ -in a.pem
gh secret set DB_PASSWORD --body §
**Password:** §
**Password**: `§`
- Password (staging): §
| password | § |
| user | password |¶|---|---|¶| ann | § |
The password is §.
The password is **§**
the wifi password's §
The password for the staging database is §, I think.
Password for admin: §
I reset the root password to §
Log in as ann with password § and look.
Use § as the password.
login: ann / §
set :password, "§"
<td>Password</td><td>§</td>
<b>Password:</b> §
{"value": "§", "name": "DB_PASSWORD"}
{"Name":"DB_PASS","Type":"S","Value":"§"}
INSERT INTO users (name, password) VALUES ('ann', '§'), ('bo', '§');
user,password¶ann,§¶bo,§
ConvertTo-SecureString "§" -AsPlainText
The password we use on the staging box is §
Das Passwort ist §
(password: §)
""")
TOKEN_SYNTAXES = lines(r"""
https://§@git.test/repo.git
https://§:x-oauth-basic@git.test/repo.git
https://oauth2:§@git.test/repo.git
https://host.test/a?access_token=§&page=2
https://host.test/a?sv=2024&sig=§
https://host.test/a?key=§
OPENAI_KEY=§
STRIPE_API_KEY_LIVE=§
GH_PAT=§
apikey: §
//registry.test/:_authToken=§
AccountName=a;AccountKey=§;EndpointSuffix=core
"auth": "§"
API_KEYS = ["§"]
SECRET_KEY = (¶    "§"¶)
var jwtKey = []byte("§")
Authorization: token §
Authorization: §
Proxy-Authorization: Basic §
authorization: ApiKey §
{"Authorization": "Bearer §"}
req.Header.Set("Authorization", "Token §")
req.Header.Set("X-Api-Key", "§")
curl -H 'PRIVATE-TOKEN: §' host.test
Ocp-Apim-Subscription-Key: §
Cookie: theme=dark; sid=§; lang=en
Set-Cookie: id=§; Path=/; HttpOnly
curl -b "session=§" host.test
curl -u §: host.test
deploy --api-key § --yes
vault login §
aws configure set aws_secret_access_key §
My API key is §
Here is the token:¶§
The deploy token for CI is `§`.
""")
ODD_VALUES = [
    ("postgres://u:§@h/db", "Ab3/x9Kq@2mZ"),
    ("postgres://u:§@h/db", "swordfish"),
    ("postgres://u:§@h/db", "p%40ss#w0rd"),
    ("password=§", "Ab3(x9]Kq{2mZ"),
    ("password=§", "(Ab3x9Kq2mZ)7"),
    ("password: §", "Summer(2024)!x"),
    ("DB_PASSWORD=§", "a8,Kd;93x&Lq"),
    ("DB_PASSWORD=§", "swordfish"),
    ("DB_PASSWORD=§", "48151623"),
    ("password=§", "password123"),
    ("password: §", "correct horse battery staple"),
    ("password: §", "correct-horse-battery"),
    ("password: §", "Grüße2024!"),
    ('password = "§"', "correct horse battery staple"),
    ('password = "§"', "my pass 4 Word!"),
    ('password = "§"', "Größenwahn-Käse"),
    ('password = "§"', "$ecr3t!x9"),
    ('password = "§"', "[Zx8Qw3Er7Ty1Ui5O]"),
    ('password = "§"', "<Zx8Qw3Er7Ty1Ui5O>"),
    ('password = "§"', "Zx8Qw{3E}r7Ty1Ui5O"),
    ('password = "§"', r"ab\"cd3!x"),
    ("PASSWORD '§'", "it''s-4-Me"),
    ('secret = "§"', RANDOM * 100),
    ("SMTP_PASS='§'", "abcd efgh ijkl mnop"),
    ("api_key=§", "1b4e28ba-2fa1-41d2-883f-0016d3cca427"),
    ("api_key=§", "qhzkvwpxmjtrbnfd"),
    ("token=§", "ab/Zx8Qw3+Er7Ty1Ui5Op9As2Df6=="),
    ("The passphrase is §.", "correct-horse-battery-staple"),
    ('The password is "§".', "swordfish"),
]
PREFIXES = [
    "ghp_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "xoxp-",
    "xapp-1-",
    "shpat_",
    "hvs.",
    "gsk_",
    "sk-ant-api03-",
    "sk_live_",
    "xai-",
    "pplx-",
    "r8_",
    "hf_",
    "npm_",
    "pypi-AgE",
    "dop_v1_",
    "dckr_pat_",
    "lin_api_",
    "ntn_",
    "sbp_",
    "glsa_",
    "glc_",
    "sntrys_",
    "dp.st.prd.",
    "ATATT3",
    "tskey-auth-",
    "ya29.",
    "GOCSPX-",
    "AGE-SECRET-KEY-1",
    "PMAK-",
    "acme_pat_",
]

HARMLESS = lines(r"""
The price per token is 0.0000004375.
cost_per_token: 4.375000e-07
max_tokens = 128000
The token limit is 200k, and a token costs $0.000015.
PASSWORD_RESET_TIMEOUT = 259200
{"password": 12345678, "token": 1234567890123456}
The password is sha512-hashed, or argon2id-hashed, or PBKDF2-derived.
The password is base64-encoded and the secret is AES-256-GCM encrypted.
The password must be 12+ characters, and the password is case-sensitive.
The password is 16-characters long. The password is required!
The token is valid-for-24h. The API key is read-only. Use the token v2-endpoint.
The password is in 1Password. The password is 2FA-protected.
The password was changed on 2024-03-01, see password reset PAY-1234.
The password for ann is stored in vault/prod/db.
The password is `os.environ[LEDGER_PASS]`, or the password is $DB_PASS2.
The password is DB_PASSWORD_2 in the environment.
All tests pass on python3.12, and the second pass is O(n^2).
Password: required
password: The user's password, at least 8 characters.
password: string
password: hashed with bcrypt before saving
password: z.string().min(8),
password: Option<String>,
password: &'a str,
password: Vec<u8>,
password: !vault |
password: *db_password
password: !Ref DbPassword2
password: "os.environ/LEDGER_PASS"
password: "{{ vault_db_password }}"
password: ${{ secrets.DB_PASS }}
password: <%= ENV["DB_PASS"] %>
password: <your-password>
password: /run/secrets/db_password2
password: "********"
password: op://vault/db/password
password: "env:DB_PASS2"
password = password1
self.password = new_password2
password = form.password1.data
password = args[1]
password = getpass()
password = b64decode(raw)
password = sha256(pw1).hexdigest()
password = var.db_password
password = random_password.db2.result
password = process.env.DB_PASS2!;
password = System.getenv("DB_PASS2");
password = ENV.fetch("S3_PASS")
password = $_POST['password1'];
$password = $this->password2;
password := os.Getenv("DB_PASS")
let password = std::env::var("DB_PASS")?;
password = *pw2;
password = await read_secret()
password = a if b else c
token = uuid4().hex
token = _XRegExp$exec2[0];
key=uuid.uuid4().hex,
token = base64.b64encode(x509Cert)
secret = hmacSHA256Key
api_key = s3_api_key_v2
key = ed25519PrivateKey
JWKKeyValue = list[JWTKeyItem] | JWTKeyItem
connect(PASSWORD=password, USER=user)
DB_PASSWORD=$DB_PASS2 PGPASSWORD="$(cat pw)" MYSQL_PWD=%PW% run
DB_PASSWORD=POSTGRES_PASSWORD
DB_PASSWORD=¶DB_HOST=db1.internal
password:¶  min_length: 8
PWD=/home/ann2/src
User.new(password: @password)
print("password: " + password1 + "!")
url = "a?password="+pw2+"&user="+u
'--password='.$connection['password'],
input("Password:").strip("abc123")
f"password={password}&x=1"
"password=%s&user=%s"
fields = ("password", "password1", "new_password2", "address2")
type = shown ? "password" : "textarea"
{"password": "Enter your password", "Password": "Mot de passe", "password2": "Пароль"}
"password_mismatch": "The 2 fields differ."
'password' => 'required|min:8|confirmed',
password_pattern = "^(?=.*[A-Z]).{8,}$"
password_hash = "$2b$12$R9h/cIPz0gi.URNNX3kh2OPST9/PgBkqquzi.Ss7KIUgO2t0jWMUW"
<input type="password" name="password1" autocomplete="new-password">
<label for="password">Password2</label>
eos_token = "<|im_end|>"
render_pass = "forward"
bypass = "level2-cache"
credentials: "same-origin"
secretName: tls-cert-2024
SIGNING_KEY_ENV = "MCP_JWT_SIGNING_KEY"
api_key.startswith("AWS4-HMAC-SHA256")
API_KEY=your_api_key_here
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
Authorization: Bearer $TOKEN
Authorization: Bearer YOUR_ACCESS_TOKEN
Set-Cookie: theme=dark; Expires=Wed, 21 Oct 2026 07:28:00 GMT
cache_key = "9f86d081884c7d659a2feaa0c55ad015"
{"key": "1b4e28ba-2fa1-41d2-883f-0016d3cca427"}
{"session_id": "1b4e28ba-2fa1-41d2-883f-0016d3cca427"}
public_key = "MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7"
Idempotency-Key: 1b4e28ba-2fa1-41d2-883f-0016d3cca427
next_page_token: CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA
key: node-v18-linux-x64-${{ hashFiles('lock') }}
"jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0-beta.1"
"integrity": "sha512-Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb7V+Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb7V=="
Fixed the token bug in 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b
auth: 9f86d08 fixed it
from huggingface_hub import hf_hub_download_with_progress
sk-learn-compatible-estimators npm_config_registry_url_v2
mkdir -p build2/out && docker run -u 1000:1000 -p 8080:80 app
docker run --name mysql -p3306:3306 -p 33060:33060 mysql
mysql -u root -p shop2024
mysql -h db -P3306 --password --database shop2
ssh -p2222 host && scp -P 2222 a b && cp -a dir1 dir2
docker login --password-stdin registry2.test
Pass --password to set it, or --password PASSWORD, or --token-file t0ken.txt
curl -u "$USER:$PASS" host.test
curl -u user:password host.test
git push -u origin feature:v2-fix
ssh://git@host:22/repo.git git@host.test:a/b.git
https://registry.test/@scope/name https://host.test:8080/@ann/post
http://localhost:3000/users/ann@mail.test http://host:8080?to=a@b.test
postgres://${USER}:${PASS}@host/db postgres://user:<password>@host
image: app:v1.2.3-rc1@sha256:9f86d081884c7d659a2feaa0c55ad015
mailto:ann1984@mail.test
Send the password to ann2@corp.test
--- PASS: TestAuth2FA (0.01s)
"password": "~1.2.3-rc1", "forgotPassword": "Forgot?"
password: "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-AbCd12"
<Input password={form.pw2} />
pw = pwd.getpwuid(st.st_uid)
function f(e,t){if(f&&e.keyCode==34&&e.char)return!1;t._key=[15185],n.atKey=!1,Bi(n,o.items,g)}
["gpibOpen", "gpibPassControl", "gpibSendIFC2"]
"Expose-Secrets": []string{"top drawer"},
Those with credentials in the URL are *strongly* advised to pass %[1]s--clone%[1]s.
https://host.test/get?key1=value1&key2=value2
keysResp := "[{\"id\":123,\"key_id\":\"ABC123\"}]"
private_key: ed448.Ed448PrivateKey
""")
IDS = [
    "password-policy",
    "password:policy-v2",
    "auth:oauth2",
    "api-key:rotation-2024",
    "token:v2",
    "secret/db-2",
    "key:9f86d081884c7d65",
    "1b4e28ba-2fa1-41d2-883f-0016d3cca427",
    "auth:PAY-1234",
    "src/auth.py:Token.parse",
    "src/token.py:sha256Digest",
    "pass-2024-03-01",
    "secret:s3-bucket",
    "toolu_01Zx8Qw3Er7Ty1Ui5Op9As2D",
    "auth.py#@9f86d081884c7d65",
]
