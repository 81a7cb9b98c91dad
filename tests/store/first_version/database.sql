PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sigcrawl_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT sigcrawl_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO sigcrawl_version VALUES('0001');
CREATE TABLE site (
	site_id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	"key" TEXT NOT NULL,
	name TEXT,
	society TEXT,
	within TEXT,
	reported_state TEXT,
	PRIMARY KEY (site_id),
	UNIQUE (kind, "key")
);
INSERT INTO site VALUES(1,'talks','pp',NULL,NULL,'[]',NULL);
INSERT INTO site VALUES(2,'offers','bungu',NULL,NULL,'[]',NULL);
CREATE TABLE run (
	run_id INTEGER NOT NULL,
	command TEXT NOT NULL,
	started_at TEXT NOT NULL,
	finished_at TEXT,
	PRIMARY KEY (run_id)
);
INSERT INTO run VALUES(1,'crawl','2024-01-02T03:00:00.000Z',NULL);
INSERT INTO run VALUES(2,'crawl','2024-01-03T03:00:00.000Z',NULL);
INSERT INTO run VALUES(3,'crawl','2024-01-04T03:00:00.000Z',NULL);
INSERT INTO run VALUES(4,'crawl','2024-01-05T03:00:00.000Z',NULL);
INSERT INTO run VALUES(5,'crawl','2024-01-06T03:00:00.000Z',NULL);
CREATE TABLE visit (
	visit_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	run_id INTEGER NOT NULL,
	site_id INTEGER NOT NULL,
	crawled INTEGER NOT NULL,
	started_at TEXT NOT NULL,
	status TEXT NOT NULL,
	finished_at TEXT,
	problem TEXT,
	pages INTEGER,
	unchanged INTEGER,
	records INTEGER,
	added INTEGER,
	changed INTEGER,
	lost INTEGER,
	collapsed INTEGER,
	FOREIGN KEY(run_id) REFERENCES run (run_id),
	FOREIGN KEY(site_id) REFERENCES site (site_id)
);
INSERT INTO visit VALUES(1,1,1,1,'2024-01-02T03:00:00.000Z','ok','2024-01-02T03:00:00.000Z',NULL,2,0,2,2,0,0,0);
INSERT INTO visit VALUES(2,2,1,1,'2024-01-03T03:00:00.000Z','ok','2024-01-03T03:00:00.000Z',NULL,2,1,1,0,0,1,0);
INSERT INTO visit VALUES(3,3,2,1,'2024-01-04T03:00:00.000Z','ok','2024-01-04T03:00:00.000Z',NULL,1,0,2,2,0,0,0);
INSERT INTO visit VALUES(4,4,2,1,'2024-01-05T03:00:00.000Z','failed','2024-01-05T03:00:00.000Z','HTTP 403',0,0,0,0,0,0,0);
INSERT INTO visit VALUES(5,5,2,1,'2024-01-06T03:00:00.000Z','ok','2024-01-06T03:00:00.000Z',NULL,1,0,1,0,1,1,0);
CREATE TABLE change (
	change_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	run_id INTEGER NOT NULL,
	site_id INTEGER NOT NULL,
	at TEXT NOT NULL,
	record TEXT NOT NULL,
	record_id INTEGER NOT NULL,
	event TEXT NOT NULL,
	field TEXT,
	old TEXT,
	new TEXT,
	news INTEGER NOT NULL
);
INSERT INTO change VALUES(1,1,1,'2024-01-02T03:00:00.000Z','meeting',1,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(2,1,1,'2024-01-02T03:00:00.000Z','talk',1,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(3,1,1,'2024-01-02T03:00:00.000Z','talk',2,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(4,1,1,'2024-01-02T03:00:00.000Z','meeting',2,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(5,2,1,'2024-01-03T03:00:00.000Z','talk',2,'withdrawn',NULL,NULL,NULL,1);
INSERT INTO change VALUES(6,3,2,'2024-01-04T03:00:00.000Z','offer',1,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(7,3,2,'2024-01-04T03:00:00.000Z','offer',2,'added',NULL,NULL,NULL,0);
INSERT INTO change VALUES(8,5,2,'2024-01-06T03:00:00.000Z','offer',1,'changed','price','3000','2500',1);
INSERT INTO change VALUES(9,5,2,'2024-01-06T03:00:00.000Z','offer',2,'gone',NULL,NULL,NULL,1);
CREATE TABLE watch (
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	"query" TEXT NOT NULL,
	PRIMARY KEY (name)
);
CREATE TABLE mark (
	name TEXT NOT NULL,
	value INTEGER NOT NULL,
	PRIMARY KEY (name)
);
CREATE TABLE backlog (
	site_id INTEGER NOT NULL,
	ids TEXT NOT NULL
);
CREATE TABLE source (
	source_id INTEGER NOT NULL,
	fetched_at TEXT NOT NULL,
	charset TEXT,
	currency TEXT,
	body BLOB NOT NULL,
	PRIMARY KEY (source_id)
);
INSERT INTO source VALUES(2,'2024-01-02T03:00:00.000Z',NULL,NULL,X'28b52ffd20bc0d05005209242a80c56df033b017e2e82a6be7b985f0887b3f2522221b4fdaa47f3102c46800e56f40a361bf75204d40100fad2f0d9cf75ce70795cfe09bac4320eb0cb643c318084c8c4da1b5bf84188fe567a73f9fc1075f8c8dbd5127cb600328a806042e4bc025a95cd4c4ba502c8aa06a1dcdec3e5f84ebfcf94a0cbabd8a8ebc4fc7cd2ed1919def5e5d9538ba78f1d0fa921304005f0d041dea8b819d39ac8801');
INSERT INTO source VALUES(3,'2024-01-03T03:00:00.000Z',NULL,NULL,X'28b52ffd60e700150b0086144d3a5067d506245b7466668a063e3f63ce0902e200e7a037bb6e23fa1861fd342539959b9845c3fad7a545986bb0f1ef7915ff5ff9fcda68cccc10063c003c003f009986df84041ea818907aa8400700ea9c866f1bcea154905eee8ebff343a4fb77bedeb43847508bb797927784a0177cdfda2c66555fb2968860d95f901e518711835549a41b83d57f536ad85654b07d132a34180f8bf170580e48edd7cac4ebfadb627fff4d291b8f061fce21e89f0c7710ea6fca05aaed249033f103239ecaac360e8714e7fbf562d762a96f424f66551af1b720d44f270ea9cd2a8e0d916e9dafd7ea9b50c419208097345d820b081d52df369c63a00b112cfb2b0122e5944fa9faf7a4be89f3dddbee37a16531580d48df94d26eac3a284045d83a20133f05e8de68eb4029d59bd26a5a42b5c5544bb1df0c10003282eeffaec61a909beb805983f98525dcc9ba95d1b2888551bf1a323ad4c9d8f520e500d536371431');
INSERT INTO source VALUES(5,'2024-01-06T03:00:00.000Z',NULL,NULL,X'28b52ffd20cc7d0500e20a272890296d50ee4e751efa1fa10a25b794242c6de1d2b69d9513afcae22d5f35a41e09596644adee80090b7fef94f20dc39390843cbebd17d67b19b6c10dc6196c46b3cff8d97e12c3e560b1635f9fa490a3628f6f1b06888b9b4a0dccf8ef74b9644e528584025d0f06594a869d846892080428f27dcd9860316b194fd286870a08090a8788095dfc1622c9ad21a03525b7b62007ec9f6db0f0f74e09050031e7d8bce9a89c340318b6014b01');
CREATE TABLE page (
	page_id INTEGER NOT NULL,
	site_id INTEGER NOT NULL,
	url_hash INTEGER NOT NULL,
	url TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	body_hash INTEGER NOT NULL,
	is_whole INTEGER NOT NULL,
	etag TEXT,
	last_modified TEXT,
	drift TEXT,
	distrusted_since TEXT,
	reader TEXT NOT NULL,
	extracted_by TEXT NOT NULL,
	records INTEGER NOT NULL,
	links TEXT NOT NULL,
	PRIMARY KEY (page_id),
	FOREIGN KEY(site_id) REFERENCES site (site_id),
	FOREIGN KEY(source_id) REFERENCES source (source_id)
);
INSERT INTO page VALUES(1,1,7168250090795961538,'https://sig.example/7',3,4028623571155382609,1,NULL,NULL,NULL,NULL,'','miner',1,'');
INSERT INTO page VALUES(2,1,-6289425727649437517,'https://sig.example/next',2,-3989276088556914935,1,NULL,NULL,NULL,NULL,'','miner',0,'');
INSERT INTO page VALUES(3,2,1061986008830633211,'https://shop.example/',5,8162799391162055825,1,NULL,NULL,NULL,NULL,'','miner',1,'');
CREATE TABLE page_seen (
	page_id INTEGER NOT NULL,
	visit_id INTEGER NOT NULL,
	seen_at TEXT NOT NULL,
	PRIMARY KEY (page_id),
	FOREIGN KEY(page_id) REFERENCES page (page_id)
);
INSERT INTO page_seen VALUES(1,2,'2024-01-03T03:00:00.000Z');
INSERT INTO page_seen VALUES(2,2,'2024-01-03T03:00:00.000Z');
INSERT INTO page_seen VALUES(3,5,'2024-01-06T03:00:00.000Z');
CREATE TABLE account (
	account_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	page_id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	meeting_id INTEGER,
	is_current INTEGER NOT NULL,
	series INTEGER,
	number INTEGER,
	extracted_by TEXT NOT NULL,
	outline TEXT NOT NULL,
	talks TEXT NOT NULL,
	FOREIGN KEY(page_id) REFERENCES page (page_id),
	FOREIGN KEY(source_id) REFERENCES source (source_id)
);
INSERT INTO account VALUES(1,1,3,1,1,NULL,NULL,'miner','{"society":null,"hosts":[["並列処理研究会",7],["画像符号研究会",31]],"title":null,"start_date":"2023-03-15","end_date":"2023-03-15","venue":null,"titles":[-5471702095816580329,9074458024591089439],"announced":false,"carried":[]}','[["疎行列積の自動並列化",[["山田 太郎","北都大学",true],["佐藤 花子","南港大学",false]],[null,"10:00",null,null],false,[]],["分散ハッシュ表の負荷均等化",[["佐藤 花子","南港大学",false]],[null,null,null,null],true,[]]]');
INSERT INTO account VALUES(2,2,2,2,1,-3608077363574016231,99,'miner','{"society":null,"hosts":[["並列処理研究会",99]],"title":null,"start_date":"2199-03-15","end_date":"2199-03-15","venue":null,"titles":[],"announced":true,"carried":[]}','[]');
CREATE TABLE account_key (
	"key" INTEGER NOT NULL,
	day INTEGER NOT NULL,
	account_id INTEGER NOT NULL,
	PRIMARY KEY ("key", day, account_id)
)
 WITHOUT ROWID

;
INSERT INTO account_key VALUES(-6533302832812238654,0,1);
INSERT INTO account_key VALUES(-5471702095816580329,738594,1);
INSERT INTO account_key VALUES(-4662403724588304736,0,1);
INSERT INTO account_key VALUES(-4402648214064257592,0,1);
INSERT INTO account_key VALUES(-3343420279813006209,0,1);
INSERT INTO account_key VALUES(-811249380635320772,0,1);
INSERT INTO account_key VALUES(710780933081919205,0,2);
INSERT INTO account_key VALUES(959534433370894082,0,1);
INSERT INTO account_key VALUES(1796776851786926537,0,2);
INSERT INTO account_key VALUES(2341020127042475747,0,1);
INSERT INTO account_key VALUES(2632171912925498003,0,2);
INSERT INTO account_key VALUES(3505672076989055310,0,1);
INSERT INTO account_key VALUES(3837565885677548940,0,1);
INSERT INTO account_key VALUES(7382251037597991368,0,2);
INSERT INTO account_key VALUES(9074458024591089439,738594,1);
CREATE TABLE sighting (
	page_id INTEGER NOT NULL,
	offer_id INTEGER NOT NULL,
	PRIMARY KEY (page_id, offer_id)
)
 WITHOUT ROWID

;
INSERT INTO sighting VALUES(3,1);
CREATE TABLE meeting (
	meeting_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	society TEXT,
	title TEXT,
	start_date TEXT,
	end_date TEXT,
	venue TEXT,
	url TEXT NOT NULL,
	first_seen TEXT NOT NULL,
	first_run INTEGER NOT NULL,
	FOREIGN KEY(site_id) REFERENCES site (site_id)
);
INSERT INTO meeting VALUES(1,1,NULL,NULL,'2023-03-15','2023-03-15',NULL,'https://sig.example/7','2024-01-02T03:00:00.000Z',1);
INSERT INTO meeting VALUES(2,1,NULL,NULL,'2199-03-15','2199-03-15',NULL,'https://sig.example/next','2024-01-02T03:00:00.000Z',1);
CREATE TABLE meeting_host (
	meeting_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	sig TEXT,
	number INTEGER,
	site_id INTEGER NOT NULL,
	stated_sig TEXT,
	PRIMARY KEY (meeting_id, position),
	FOREIGN KEY(meeting_id) REFERENCES meeting (meeting_id)
)
 WITHOUT ROWID

;
INSERT INTO meeting_host VALUES(1,1,'並列処理研究会',7,1,'並列処理研究会');
INSERT INTO meeting_host VALUES(1,2,'画像符号研究会',31,1,'画像符号研究会');
INSERT INTO meeting_host VALUES(2,1,'並列処理研究会',99,1,'並列処理研究会');
CREATE TABLE talk (
	talk_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	meeting_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	date TEXT,
	start TEXT,
	session TEXT,
	title TEXT NOT NULL,
	authors TEXT,
	speaker TEXT,
	affiliations TEXT,
	status TEXT NOT NULL,
	url TEXT NOT NULL,
	extracted_by TEXT NOT NULL,
	first_seen TEXT NOT NULL,
	abstract TEXT,
	FOREIGN KEY(meeting_id) REFERENCES meeting (meeting_id)
);
INSERT INTO talk VALUES(1,1,1,'2023-03-15','10:00',NULL,'疎行列積の自動並列化','山田 太郎, 佐藤 花子','山田 太郎','北都大学, 南港大学','listed','https://sig.example/7','miner','2024-01-02T03:00:00.000Z',NULL);
INSERT INTO talk VALUES(2,1,2,'2023-03-15',NULL,NULL,'分散ハッシュ表の負荷均等化','佐藤 花子',NULL,'南港大学','withdrawn','https://sig.example/7','miner','2024-01-02T03:00:00.000Z',NULL);
CREATE TABLE talk_author (
	talk_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	name TEXT NOT NULL,
	affiliation TEXT,
	speaker INTEGER NOT NULL,
	PRIMARY KEY (talk_id, position),
	FOREIGN KEY(talk_id) REFERENCES talk (talk_id)
)
 WITHOUT ROWID

;
INSERT INTO talk_author VALUES(1,1,'山田 太郎','北都大学',1);
INSERT INTO talk_author VALUES(1,2,'佐藤 花子','南港大学',0);
INSERT INTO talk_author VALUES(2,1,'佐藤 花子','南港大学',0);
CREATE TABLE offer (
	offer_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	site_id INTEGER NOT NULL,
	link_hash INTEGER,
	name_hash INTEGER NOT NULL,
	plain_link INTEGER DEFAULT 0 NOT NULL,
	name TEXT NOT NULL,
	price INTEGER NOT NULL,
	currency TEXT,
	tax_included INTEGER,
	list_price INTEGER,
	previous_price INTEGER,
	price_changed_at TEXT,
	availability TEXT,
	url TEXT,
	image TEXT,
	status TEXT NOT NULL,
	page_id INTEGER NOT NULL,
	first_seen TEXT NOT NULL,
	last_seen TEXT NOT NULL
);
INSERT INTO offer VALUES(1,2,8429298080815630237,1166836360905235598,1,'万年筆',2500000000,'JPY',NULL,NULL,3000000000,'2024-01-06T03:00:00.000Z',NULL,'https://shop.example/pen',NULL,'listed',3,'2024-01-04T03:00:00.000Z','2024-01-04T03:00:00.000Z');
INSERT INTO offer VALUES(2,2,-6352998306514345888,-6316040627804073927,1,'インク',8500000,'JPY',NULL,NULL,NULL,NULL,NULL,'https://shop.example/ink',NULL,'gone',3,'2024-01-04T03:00:00.000Z','2024-01-04T03:00:00.000Z');
CREATE TABLE price (
	offer_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	seen_at TEXT NOT NULL,
	price INTEGER NOT NULL,
	currency TEXT,
	PRIMARY KEY (offer_id, position)
)
 WITHOUT ROWID

;
INSERT INTO price VALUES(1,1,'2024-01-04T03:00:00.000Z',3000000000,'JPY');
INSERT INTO price VALUES(1,2,'2024-01-06T03:00:00.000Z',2500000000,'JPY');
INSERT INTO price VALUES(2,1,'2024-01-04T03:00:00.000Z',8500000,'JPY');
CREATE TABLE search_talks (
	"key" INTEGER NOT NULL,
	talk_id INTEGER NOT NULL,
	day TEXT,
	found TEXT,
	status TEXT NOT NULL,
	sigs TEXT NOT NULL,
	terms TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO search_talks VALUES(4544061655273701376,1,'2023-03-15','2024-01-02','listed',replace('並列処理研究会\n画像符号研究会','\n',char(10)),replace('疎行列積の自動並列化\n山田太郎	北都大学\n佐藤花子	南港大学','\n',char(10)));
INSERT INTO search_talks VALUES(4544061655273701377,2,'2023-03-15','2024-01-02','withdrawn',replace('並列処理研究会\n画像符号研究会','\n',char(10)),replace('分散ハッシュ表の負荷均等化\n佐藤花子	南港大学','\n',char(10)));
CREATE TABLE search_days (
	"key" INTEGER NOT NULL,
	last_key INTEGER NOT NULL,
	talks INTEGER NOT NULL,
	meeting_id INTEGER NOT NULL,
	day TEXT,
	year TEXT,
	status TEXT NOT NULL,
	sigs TEXT NOT NULL,
	terms TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO search_days VALUES(4544061655273701376,4544061655273701376,1,1,'2023-03-15','2023','listed',replace('並列処理研究会\n画像符号研究会','\n',char(10)),replace('\n並列処理研究会	(7)\n画像符号研究会	(31)','\n',char(10)));
INSERT INTO search_days VALUES(4544061655273701377,4544061655273701377,1,1,'2023-03-15','2023','withdrawn',replace('並列処理研究会\n画像符号研究会','\n',char(10)),replace('\n並列処理研究会	(7)\n画像符号研究会	(31)','\n',char(10)));
CREATE TABLE search_offers (
	"key" INTEGER NOT NULL,
	terms TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO search_offers VALUES(1,'万年筆');
INSERT INTO search_offers VALUES(2,'インク');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search_talks_fts','search_talks_fts',0,'CREATE VIRTUAL TABLE search_talks_fts USING fts5(
    terms, content=search_talks, content_rowid=key, tokenize=''trigram case_sensitive 1'', detail=none, columnsize=0
)');
CREATE TABLE IF NOT EXISTS 'search_talks_fts_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_talks_fts_data VALUES(1,X'0268');
INSERT INTO search_talks_fts_data VALUES(10,X'000000000102020002010101020101');
INSERT INTO search_talks_fts_data VALUES(137438953473,X'000004b90430010a029fc3f8808080a08000010204e381ae019fc3f8808080a0800001030382b7019fc3f8808080a0800103038383019fc3f8808080a0800104028f019fc3f8808080a080010402a5019fc3f8808080a080010204e4b8a6019fc3f8808080a080000204e58886019fc3f8808080a08001040297019fc3f8808080a0800003038b95019fc3f8808080a0800003038c96019fc3f8808080a080000103039d87019fc3f8808080a080010204e695a3019fc3f8808080a080010204e7968e019fc3f8808080a080000303a98d019fc3f8808080a080000303ad89019fc3f8808080a080010204e887aa019fc3f8808080a0800003038db7019fc3f8808080a080010303a18c019fc3f8808080a080000402a8019fc3f8808080a080010303b2a0019fc3f8808080a0800101030209039fc3f8808080a08000010204e4bd90029fc3f8808080a08000010204e5a4aa029fc3f8808080a080000303ad90029fc3f8808080a08000010303b1b1029fc3f8808080a080000204e794b0029fc3f8808080a080000204e88ab1029fc3f8808080a0800001030397a4029fc3f8808080a08000010204e9838e029fc3f8808080a080000103030a029fc3f8808080a080000204e58c97039fc3f8808080a0800003038d97039fc3f8808080a08000010303a4a7039fc3f8808080a08000010303ada6039fc3f8808080a08000010204e6b8af039fc3f8808080a08000010204e983bd039fc3f8808080a0800001050903e58c979fc3f8808080a0800004028d979fc3f8808080a080000101050a02e4bd909fc3f8808080a08000010303e5b1b19fc3f8808080a080000107e381ae01e887aa9fc3f8808080a080000602b2a09fc3f8808080a08001020682b701e383a59fc3f8808080a080010206838301e382b79fc3f8808080a0800103058f01e383839fc3f8808080a080010305a501e8a1a89fc3f8808080a080010107e4b8a601e588979fc3f8808080a080000206bd9002e897a49fc3f8808080a08000010107e5888601e695a39fc3f8808080a0800103059701e58c969fc3f8808080a080000503e7a98d9fc3f8808080a0800002068b9501e4b8a69fc3f8808080a0800002048c96010a9fc3f8808080a080000103059703e983bd9fc3f8808080a0800002068d9703e6b8af9fc3f8808080a080000102069d8701e7ad899fc3f8808080a080010206a4a703e5ada69fc3f8808080a08000010305aa02e9838e9fc3f8808080a080000204ad9002099fc3f8808080a08000010303a6030a9fc3f8808080a080000206b1b102e794b09fc3f8808080a080000107e695a301e3838f9fc3f8808080a080010206b8af03e5a4a79fc3f8808080a08000010107e794b002e5a4aa9fc3f8808080a080000206968e01e8a18c9fc3f8808080a080000206a98d01e381ae9fc3f8808080a080000206ad8901e58c969fc3f8808080a080010107e887aa01e58b959fc3f8808080a0800002068ab102e5ad909fc3f8808080a080000102068db701e59d879fc3f8808080a08001020697a402e88ab19fc3f8808080a08000010206a18c01e588979fc3f8808080a080000305a801e381ae9fc3f8808080a080010206b2a001e88db79fc3f8808080a080010105e9838e02099fc3f8808080a080000305bd03e5a4a79fc3f8808080a08000040f100e0e0d0d0f0f0d0e0f0e0f0f0e0e0f0e0e0d0e0f100f0f0e0f100f0f0e0f0f0f0f100f100e110e120d11111010121212100e11101012111210100e111212121111111212111211101110');
INSERT INTO search_talks_fts_data VALUES(274877906945,X'0000031d0430010a029fc3f8808080a0800100000204e381ae019fc3f8808080a080010000030382b7019fc3f8808080a08001000003038383019fc3f8808080a08001000004028f019fc3f8808080a0800100000402a5019fc3f8808080a0800100000204e58886019fc3f8808080a08001000003038c96019fc3f8808080a08001000003039d87019fc3f8808080a0800100000204e695a3019fc3f8808080a0800100000204e7ad89019fc3f8808080a0800100000204e88db7019fc3f8808080a0800100000303a1a8019fc3f8808080a0800100000303b2a0019fc3f8808080a08001000001030209039fc3f8808080a0800100000204e4bd90029fc3f8808080a0800100000204e5ad90029fc3f8808080a0800100000204e88ab1029fc3f8808080a080010000030397a4029fc3f8808080a080010000010503e58d97039fc3f8808080a0800100000303a4a7039fc3f8808080a0800100000303ada6039fc3f8808080a0800100000204e6b8af039fc3f8808080a08001000001050903e58d979fc3f8808080a08001000001050a02e4bd909fc3f8808080a0800100000107e381ae01e8b2a09fc3f8808080a080010000020682b701e383a59fc3f8808080a0800100000206838301e382b79fc3f8808080a08001000003058f01e383839fc3f8808080a0800100000305a501e8a1a89fc3f8808080a0800100000107e4bd9002e897a49fc3f8808080a0800100000107e5888601e695a39fc3f8808080a08001000002048c96010a9fc3f8808080a08001000002068d9703e6b8af9fc3f8808080a08001000002069d8701e7ad899fc3f8808080a0800100000206a4a703e5ada69fc3f8808080a0800100000204ad9002099fc3f8808080a0800100000107e695a301e3838f9fc3f8808080a0800100000206b8af03e5a4a79fc3f8808080a0800100000107e7ad8901e58c969fc3f8808080a0800100000107e88ab102e5ad909fc3f8808080a08001000002068db701e59d879fc3f8808080a080010000020697a402e88ab19fc3f8808080a0800100000206a1a801e381ae9fc3f8808080a0800100000206b2a001e88db79fc3f8808080a08001000004101110100f0f1110101111111010101111111012101011121214131312121414111313131114131414131313');
CREATE TABLE IF NOT EXISTS 'search_talks_fts_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_talks_fts_idx VALUES(1,X'',2);
INSERT INTO search_talks_fts_idx VALUES(2,X'',2);
CREATE TABLE IF NOT EXISTS 'search_talks_fts_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_talks_fts_config VALUES('version',4);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search_offers_fts','search_offers_fts',0,'CREATE VIRTUAL TABLE search_offers_fts USING fts5(
    terms, content=search_offers, content_rowid=key, tokenize=''trigram case_sensitive 1'', detail=none, columnsize=0
)');
CREATE TABLE IF NOT EXISTS 'search_offers_fts_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_offers_fts_data VALUES(1,X'020a');
INSERT INTO search_offers_fts_data VALUES(10,X'000000000101010001010101');
INSERT INTO search_offers_fts_data VALUES(137438953473,X'00000053063001e382a401020402af0102030383b301020204e4b88701010204e5b9b401010204e7ad8601010107e382a401e383b302020683b301e382af020107e4b88701e5b9b4010107e5b9b401e7ad8601040805060707070a090a');
CREATE TABLE IF NOT EXISTS 'search_offers_fts_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_offers_fts_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'search_offers_fts_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_offers_fts_config VALUES('version',4);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('visit',5);
INSERT INTO sqlite_sequence VALUES('account',2);
INSERT INTO sqlite_sequence VALUES('meeting',2);
INSERT INTO sqlite_sequence VALUES('change',9);
INSERT INTO sqlite_sequence VALUES('talk',2);
INSERT INTO sqlite_sequence VALUES('offer',2);
CREATE INDEX visit_by_site ON visit (site_id, visit_id);
CREATE INDEX visit_by_run ON visit (run_id);
CREATE INDEX change_by_run ON change (run_id, site_id, record_id);
CREATE UNIQUE INDEX page_by_url ON page (site_id, url_hash);
CREATE INDEX ix_account_meeting_id ON account (meeting_id);
CREATE INDEX ix_account_page_id ON account (page_id);
CREATE INDEX sighting_by_offer ON sighting (offer_id);
CREATE INDEX ix_meeting_site_id ON meeting (site_id);
CREATE INDEX ix_meeting_start_date ON meeting (start_date);
CREATE INDEX meeting_host_by_site ON meeting_host (site_id);
CREATE INDEX ix_talk_meeting_id ON talk (meeting_id);
CREATE INDEX ix_offer_price ON offer (price);
CREATE INDEX offer_by_name ON offer (site_id, name_hash) WHERE plain_link = 0;
CREATE INDEX ix_offer_site_id ON offer (site_id);
CREATE INDEX ix_offer_currency ON offer (currency);
CREATE INDEX offer_by_drop ON offer (price_changed_at) WHERE price < previous_price;
CREATE INDEX offer_by_link ON offer (site_id, link_hash);
CREATE VIEW meetings AS
SELECT m.meeting_id, m.society, h.sig, h.number, m.title, m.start_date, m.end_date, m.venue, m.url,
       m.first_seen
FROM meeting AS m
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1;
CREATE VIEW meeting_sigs AS
SELECT meeting_id, sig, number, position FROM meeting_host;
CREATE VIEW talks AS
SELECT t.talk_id, t.meeting_id, m.society, h.sig, h.number, m.venue, t.date, t.start, t.session, t.title,
       t.authors, t.speaker, t.affiliations, t.status, t.url, t.extracted_by, t.position, t.abstract,
       t.first_seen
FROM talk AS t
JOIN meeting AS m ON m.meeting_id = t.meeting_id
LEFT JOIN meeting_host AS h ON h.meeting_id = m.meeting_id AND h.position = 1;
CREATE VIEW talk_authors AS
SELECT talk_id, position, name, affiliation, speaker FROM talk_author;
CREATE VIEW offers AS
SELECT o.offer_id, s.key AS shop, o.name,
       CASE WHEN o.price % 1000000 = 0 THEN o.price / 1000000 ELSE o.price / 1000000.0 END AS price,
       o.currency, o.tax_included,
       CASE WHEN o.list_price % 1000000 = 0 THEN o.list_price / 1000000 ELSE o.list_price / 1000000.0 END AS list_price,
       o.availability, o.url, o.image, o.status, o.first_seen,
       coalesce((SELECT max(v.seen_at) FROM sighting AS g JOIN page_seen AS v ON v.page_id = g.page_id
                 WHERE g.offer_id = o.offer_id AND v.seen_at > o.last_seen), o.last_seen) AS last_seen,
       CASE WHEN o.previous_price % 1000000 = 0 THEN o.previous_price / 1000000 ELSE o.previous_price / 1000000.0 END AS previous_price,
       o.price_changed_at, s.name AS shop_name, p.url AS page_url, p.extracted_by
FROM offer AS o
JOIN site AS s ON s.site_id = o.site_id
LEFT JOIN page AS p ON p.page_id = o.page_id;
CREATE VIEW price_history AS
SELECT offer_id, seen_at, CASE WHEN price % 1000000 = 0 THEN price / 1000000 ELSE price / 1000000.0 END AS price, currency, position
FROM price;
CREATE VIEW changes AS
SELECT c.change_id, c.run_id, c.at, s.key AS site, c.record, c.record_id, c.event,
       coalesce(t.title, o.name, m.title, m.url) AS name, c.field, c.old, c.new, c.news
FROM change AS c
JOIN site AS s ON s.site_id = c.site_id
LEFT JOIN talk AS t ON c.record = 'talk' AND t.talk_id = c.record_id
LEFT JOIN offer AS o ON c.record = 'offer' AND o.offer_id = c.record_id
LEFT JOIN meeting AS m ON c.record = 'meeting' AND m.meeting_id = c.record_id;
CREATE VIEW runs AS
SELECT r.run_id, r.command, s.kind, s.key AS site, coalesce(v.started_at, r.started_at) AS started_at,
       v.finished_at, v.status, v.pages, v.unchanged, v.records, v.added, v.changed, v.lost, v.problem,
       r.started_at AS run_started_at, r.finished_at AS run_finished_at
FROM run AS r
LEFT JOIN visit AS v ON v.run_id = r.run_id
LEFT JOIN site AS s ON s.site_id = v.site_id;
CREATE INDEX search_days_by_meeting ON search_days (meeting_id);
CREATE INDEX search_days_counts ON search_days (year, sigs, talks, day, status);
PRAGMA writable_schema=OFF;
COMMIT;
