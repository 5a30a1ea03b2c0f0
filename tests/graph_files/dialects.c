/* Small files as people save them. Each is read whole, and in pieces of a few bytes. */
#include "tests/graph_files/reading.h"

#include <string.h>

#define MARKET "%%MatrixMarket matrix coordinate "
#define AB_BC "a>b:1.5 b>c:2"

typedef struct example {
    const char *path, *text;
    const char *outcome; /* the arcs; of a refusal, a part of its message */
    coppice_graph_file_options options;
    int64_t vertices; /* checked unless 0 */
    int warnings;
    coppice_status status; /* of a refusal; 0 means COPPICE_MALFORMED_INPUT */
} example;

static const size_t piece_sizes[] = {0, 3};

static void expect_arcs(const example *examples, size_t count)
{
    for (size_t i = 0; i < count * COUNT_OF(piece_sizes); i++) {
        const example *file = &examples[i % count];
        describe_case("%s in pieces of %zu:\n%s", file->path, piece_sizes[i / count], file->text);
        reading got = read_graph_file(save_text(file->path, file->text), file->options,
                                      piece_sizes[i / count]);
        EXPECT(got.status == COPPICE_OK, "%s", got.message);
        expect_text(got.arc_list, file->outcome);
        EXPECT(file->vertices == 0 || got.vertices == file->vertices, "wrong vertices");
        EXPECT(job_rank() != 0 || got.warnings == file->warnings, "%d warnings", got.warnings);
        free_reading(&got);
    }
}

static void expect_refusals(const example *examples, size_t count)
{
    for (size_t i = 0; i < count * COUNT_OF(piece_sizes); i++) {
        const example *file = &examples[i % count];
        describe_case("%s in pieces of %zu:\n%s", file->path, piece_sizes[i / count], file->text);
        reading got = read_graph_file(save_text(file->path, file->text), file->options,
                                      piece_sizes[i / count]);
        EXPECT(got.status == (file->status != 0 ? file->status : COPPICE_MALFORMED_INPUT) &&
                   strstr(got.message, file->outcome) != NULL,
               "%s: %s", coppice_status_name(got.status), got.message);
    }
}

static void spreadsheets_read_like_clean_files(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "from,to,weight\na,b,1.5\nb,c,2\n",
        "a,b,1.5\nb,c,2",
        "\xEF\xBB\xBFSource;Target;Weight\r\na;b;1,5\r\nb;c;2\r\n",
        "a;b;1,5\rb;c;2\r",
        "sep=;\nvon;nach;km\na;b;1,5\nb;c;2\n",
        "My network,,\n,,\nfrom,to,km\na,b,1.5\n,,\n\nb,c,2\n,,\n",
        "My network\nSaved on Monday, by me\n\nx,y,km\na,b,1.5\nb,c,2\n",
        "My network\na,b,1.5\nb,c,2\n",
        "\"from\",\"to\",\"w\"\n\"a\",\"b\",\"1,5\"\n\"b\", \"c\" ,\" 2\"\n",
        " from , to , w \n a , b\xC2\xA0, 1.5 \nb,\tc,2,\n",
        "from\tto\tw\na\tb\t1,5\nb\tc\t2\n",
        ",start,end,km\n0,a,b,1.5\n1,b,c,2\n",
        ",,a,b,1.5\n,,b,c,2\n",
        "id,To Bus,From Bus,km\n7,b,a,1.5\n8,c,b,2\n",
        "Source,Target,Type,Weight\na,b,Directed,1.5\nb,c,Directed,2\n",
        "# a comment, with \"a quote\n#source,target,w\na,b,1.5,\nb,c,2\n",
        "from|to|w\na|b|1.5\nb|c|2\n",
        "% a list\na   b  1.5 # note\n\n\tb\tc 2\n",
        "a b 1,5\nb c 2\n",
        "a -> b 1.5\nb -> c 2\n",
        "Road network\n============\n\nfrom to km\na b 1.5\nb c 2\n",
        "|from|to|km|\n|-|-|-|\n|a|b|1.5|\n|b|c|2|\n",
        "a | b | 1.5\nb | c | 2\n",
        "a - b 1.5\nb - c 2\n",
        "b <- a 1.5\nc <- b 2\n",
        "source,target,key,weight\na,b,0,1.5\nb,c,0,2\n",
        "u,v,key,osmid,length\na,b,0,71,1.5\nb,c,0,72,2\n",
        "| start | end | km |\n|:--|---|--:|\n| a | b | 1.5 |\n| b | c | 2 |\n",
        "\357\273\277a,b,1.5\n\357\273\277\"b\",c,2\n",
        "a\t\tb\t1.5\nb\t\tc\t2\n",
        "0,1,2\na,b,1.5\nb,c,2.0\n",
        ",0,1,2\n0,a,b,1.5\n1,b,c,2.0\n",
        "Unnamed: 0,x,y,z\n0,a,b,1.5\n1,b,c,2\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2\n",
        "from,to,length\n,,-\na,b,1.5\nb,c,2\n",
        "from,to,length\n,,km\na,b,1.5\nb,c,2\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect_arcs(&(example){.path = i % 2 ? "input" : "input.gz", texts[i], AB_BC}, 1);
    }
}

static void names_are_text(void **state)
{
    (void)state;
    static const example examples[] = {
        {.path = "g",
         "007 7\n7 7.0\n-1 5000000000\n",
         "007>7 7>7.0 -1>5000000000",
         .vertices = 5,
         .warnings = 1},
        {.path = "g",
         "u,v\n\"Smith, J\",\"say \"\"hi\"\"\"\n\"two\r\nlines\",5\" disk\n",
         "Smith, J>say \"hi\" two\nlines>5\" disk"},
        {.path = "g",
         "New York\tLos Angeles\nLos Angeles\tK\xC3\xB6ln\n",
         "New York>Los Angeles Los Angeles>K\xC3\xB6ln",
         .vertices = 3},
        {.path = "g",
         "\"New York\" Boston\nBoston \"New York\"\n",
         "New York>Boston Boston>New York"},
        {.path = "g", "from,to\n#tag,%rate\n%rate,#tag\n", "#tag>%rate %rate>#tag"},
        {.path = "g", "a,\"x;y\"\na,\"y;z\"\n", "a>x;y a>y;z"},
        {.path = "g", "gi|1 gi|2\ngi|2 gi|3\n", "gi|1>gi|2 gi|2>gi|3"},
        {.path = "g",
         "12345678 123456789\n123456789 1234567\n",
         "12345678>123456789 123456789>1234567",
         .vertices = 3},
        {.path = "g", "from,to\nK\xF6ln,Bonn\n", "K\xF6ln>Bonn", .warnings = 1},
        {.path = "g", "1,2.0\n2,3.0\n", "1>2.0 2>3.0", .warnings = 1},
        {.path = "g", "1,2\n2,3\n3,NaN\n", "1>2 2>3 3>NaN", .warnings = 1},
        {.path = "g", "from,to\nBonn,x\nx,BONN\n", "Bonn>x x>BONN", .warnings = 1},
        {.path = "g", "from,to\nweb\u00a0kit,web kit\n", "web\u00a0kit>web kit", .warnings = 1},
        {.path = "g",
         "from,to\nK\xC3\xB6ln,Ko\xCC\x88ln\n",
         "K\xC3\xB6ln>Ko\xCC\x88ln",
         .warnings = 1},
        {.path = "g",
         "from,to\nK\xC3\xB6ln,K\xC3\xA4ln\nb,B\nab,Abc\n",
         "K\xC3\xB6ln>K\xC3\xA4ln b>B ab>Abc"},
        {.path = "g", "from,to\n\"a,b\nc,d\ne\",f\n", "a,b\nc,d\ne>f", .warnings = 1},
        {.path = "g", "from,to,note\na,b,\"\nb,c,x\nc,d,\"\nd,e,y\n", "a>b d>e", .warnings = 1},
        {.path = "g", "from,to,note\na,b,\"old,\nworn\"\n", "a>b"},
        {.path = "g", "a b\n#tag b\nb a\n", "a>b b>a", .warnings = 1},
        {.path = "g", "1\t2\n#1\t3\n2\t1\n", "1>2 2>1"}};
    expect_arcs(examples, COUNT_OF(examples));
}

static void headers_and_columns_are_found(void **state)
{
    (void)state;
    static const example examples[] = {
        {.path = "g", "p,q\nq,r\n", "p>q q>r"},
        {.path = "g", "a,b\n", "a>b"},
        {.path = "g", "u,v,1\nv,w,2\n", "u>v:1 v>w:2"},
        {.path = "g", "u,v\nv,w\n", "v>w", .warnings = 1},
        {.path = "g", "left,right\n1,2\n", "1>2"},
        {.path = "g", "A small test graph\n1 2\n2 3\n", "1>2 2>3"},
        {.path = "g", "a b\nc d\n", "a>b c>d", .warnings = 1},
        {.path = "g", "a,b\nc,d\n", "c>d", {.header = COPPICE_WITH_HEADER}},
        {.path = "g", "a,b\nc,d\n", "a>b c>d", {.header = COPPICE_WITHOUT_HEADER}},
        {.path = "g", "from,to\nc,d\n", "from>to c>d", {.header = COPPICE_WITHOUT_HEADER}},
        {.path = "g", "x,Y,km,z\na,b,3,c\n", "c>b:3", {.columns = "z,y,3"}},
        {.path = "g", "1 2 3 4\n5 6 7 8 9\n", "4>1 8>5", {.columns = "4,1"}},
        {.path = "g", "a:b\nb:c\n", "a>b b>c", {.separator = ':'}},
        {.path = "g", "0,1 0,2\n0,2 1,1\n", "0,1>0,2 0,2>1,1", {.format = COPPICE_EDGE_LIST}},
        {.path = "g", "a,b,road\nb,c,7\n", "a>b b>c", {.weights = COPPICE_CHECK_WEIGHTS}},
        {.path = "g", "1 2 {}\n2 3 {'weight': 3}\n", "1>2 2>3", {.weights = COPPICE_CHECK_WEIGHTS}},
        {.path = "g", "1 2 3\n2 3 nan\n", "1>2 2>3", {.weights = COPPICE_IGNORE_WEIGHTS}},
        {.path = "g", "km,source,target\n5,a,b\n", "a>b:5"},
        {.path = "g", "from,to,road,minutes\na,b,A1,5\n", "a>b:5"},
        {.path = "g", "1,2\n--,--\n2,3\n", "1>2 -->-- 2>3"},
        {.path = "g", "Run 3\nleft right\n4 5\n5 6\n", "4>5 5>6"},
        {.path = "g", "Run 3\nfrom\tto\na\tb\n", "a>b"},
        {.path = "g", ",parent\n2,1\n3,1\n", "2>1 3>1"},
        {.path = "g", "from,to,no\na,b,5\n", "a>b:5"},
        {.path = "g", "Paris,Lyon,\u22125\nNice,Metz,2\n", "Paris>Lyon:-5 Nice>Metz:2"},
        {.path = "g", "from,to,cost,length\na,b,5,7\n", "a>b:5"},
        {.path = "g",
         "from,to,lanes,year\na,b,2,2001\n",
         "a>b",
         {.weights = COPPICE_CHECK_WEIGHTS}},
        {.path = "g", "a b 5 2001\nb c 6 2002\n", "a>b:5 b>c:6"},
        {.path = "g",
         "Source,Target,Type\na,b,Undirected\nb,c,Directed\nc,c,Undirected\n",
         "a>b b>a b>c c>c"},
        {.path = "g", "a b {'a': 0, 'weight': np.float64(1.5)}\nb c {}\n", "a>b:1.5 b>c:1"},
        {.path = "g", "id,parent,name\n2,1,x\n", "2>1", {.weights = COPPICE_CHECK_WEIGHTS}},
        {.path = "g", "5 2\n0 1 7\n1 2 8\n", "0>1:7 1>2:8", {.header = COPPICE_WITH_HEADER}},
        {.path = "g", "3 2\n1 2\n2 4\n", "3>2 1>2 2>4"},
        {.path = "g", "0,1,2\n1,2,3\n", "0>1:2 1>2:3"},
        {.path = "g", "a\tb\t1,234\nb\tc\t2\n", "a>b:1234 b>c:2", {.decimal = '.'}},
        {.path = "g", "a;b;1.200\nb;c;1.234,5\n", "a>b:1200 b>c:1234.5"},
        {.path = "g", "from,to,km,weight\na,b,5,7\n", "a>b:7"},
        {.path = "g", "a <-> b\nb <-> c\n", "a-b b-c"},
        {.path = "g", "from <-> to\na <-> b\n", "a-b"},
        {.path = "g", "source,target\n(direct),home\n", "(direct)>home"},
        {.path = "g", "Source,Target,Id,Label\na,b,0,x\n", "a>b"},
        {.path = "g", "u,v,key,lanes,length\na,b,0,2,70\n", "a>b:70"},
        {.path = "g", "a,b\na,b\n", "a>b a>b"},
        {.path = "g", "| old | new |\n| --- | --- |\n| a | b |\n", "a>b"},
        {.path = "g", "x,y\na,b\nx,y\n", "a>b x>y", {.header = COPPICE_WITH_HEADER}, .warnings = 1},
        {.path = "g",
         "a: b\nb: a\n",
         "a:>b b:>a",
         {.columns = "1,2", .header = COPPICE_WITHOUT_HEADER}},
        {.path = "g", "a;b;1.125\nb;c;0.250\n", "a>b:1.125 b>c:0.25"},
        {.path = "g", ",source,target\n0,a,b\n", "a>b"},
        {.path = "g", "1 2 0\n", "1-2:0", {.undirected = 1}},
        {.path = "g", "", "", .warnings = 1},
        {.path = "g.csv", "from,to\n", "", .warnings = 1},
        {.path = "g", "# nothing\n\n", "", .warnings = 1}};
    expect_arcs(examples, COUNT_OF(examples));
}

static void other_formats_are_told_apart(void **state)
{
    (void)state;
    static const example examples[] = {
        {.path = "g",
         "c road\np sp 4 2\na 1 2 5\nc x\na 3 1 -0.5\n",
         "1>2:5 3>1:-0.5",
         .vertices = 4},
        {.path = "g", "p edge 3 1\ne 1 3\n", "1-3:1"},
        {.path = "g", "p sp 0 0\n", "", .warnings = 1},
        {.path = "g", "p sp 3\nsp q 4\n", "p>sp:3 sp>q:4"},
        {.path = "g", "4 2\n3\n\n% note\n1 4\n3\n\n\n", "1>3 3>1 3>4 4>3", .vertices = 4},
        {.path = "g.graph",
         "3 1 11\n9 2 7\n9 1 7\n",
         "1>2:7 2>1:7",
         {.undirected = 1},
         .vertices = 3},
        {.path = "g.graph.gz", "3 3\n2 3\n1 3\n1 2\n", "1>2 1>3 2>1 2>3 3>1 3>2"},
        {.path = "g.txt",
         "3 3\n2 3\n1 3\n1 2\n",
         "3>3 2>3 1>3 1>2",
         {.header = COPPICE_WITHOUT_HEADER}},
        {.path = "g", MARKET "real general\n3 3 2\n1 2 0\n3 3 4\n", "1>2:0 3>3:4"},
        {.path = "g", MARKET "pattern symmetric\n3 3 1\n2 1\n", "2-1", .vertices = 3},
        {.path = "g", MARKET "pattern symmetric\n2 2 2\n2 1\n1 2\n", "2-1 1-2", .warnings = 1},
        {.path = "g", MARKET "real skew-symmetric\n2 2 1\n2 1 5\n", "2>1:5 1>2:-5"},
        {.path = "g",
         "%%MatrixMarket matrix array real general\n2 2\n0\n3\n0\n0\n",
         "2>1",
         {.weights = COPPICE_IGNORE_WEIGHTS}},
        {.path = "g", "% sym posweighted\n% 1 2 2\n1 2 3 1200000000\n", "1-2:3"},
        {.path = "g.tsort", "x x a\n\n b b c\n# \"d\n", "a>b b>c #>\"d", .vertices = 6},
        {.path = "g.tsort", "", "", .warnings = 1},
        {.path = "g", "x x\nx y\n", "x>x x>y"}};
    expect_arcs(examples, COUNT_OF(examples));
}

static void bad_lines_are_named(void **state)
{
    (void)state;
    static const example examples[] = {
        {.path = "g", "1 2\n3\n4 5\n", "g, line 2: \"3\" has no vertex in column 2"},
        {.path = "g", "a\nb,c\nc,d\n", "line 1"},
        {.path = "g", "1 2\n2 3\n3 4 5 6\n", "line 3: \"3 4 5 6\" has 4 columns"},
        {.path = "g", "5 7\n1 2 9\n2 3 9\n", "line 1: \"5 7\" has 2 columns"},
        {.path = "g", "from,to\n\"a\nb\",c\nSmith, J,d\n", "line 4: \"Smith, J,d\" has 3"},
        {.path = "g", "from,to\na,b\n,c\n", "line 3: \",c\" has no vertex in column 1"},
        {.path = "g", "from,to\na,b\n\"c,d\ne,f\n", "line 3: a quote is never closed"},
        {.path = "g", "from,to\n\"a\"x,b\n", "line 2: text follows a closing quote"},
        {.path = "g", "from,to\na,b\nb,c\nfrom,to\nc,d\n", "line 4: the header comes again"},
        {.path = "g", "a b {'length': 2}\n", "line 1: the value \"{'length': 2}\""},
        {.path = "g", "a,b,1\nx,y,bad,z\nc,d,3\ne,f,4\n", "line 2"},
        {.path = "g", "a;b;1\nb;c;1.23,5\n", "\"1.23,5\" is not a number"},
        {.path = "g.gr", "", "g.gr is empty"},
        {.path = "g", "a,b,1\nb,c,\n", "line 2: a value is missing"},
        {.path = "g", "a,b,road\nb,c,rail\n", "line 1: the value \"road\" is not a number"},
        {.path = "g", "a,b,1\nb,c,#N/A\n", "--unweighted", {.weights = COPPICE_CHECK_WEIGHTS}},
        {.path = "g",
         "1 2 NaN\n",
         "line 1",
         {.weights = COPPICE_CHECK_WEIGHTS},
         .status = COPPICE_NOT_FINITE},
        {.path = "g", "1 2 3\n2 3 1e999\n", "line 2", .status = COPPICE_NOT_FINITE},
        {.path = "g.tsort", "a b\nc\n\nd e\n\n", "line 4: the last name, \"e\", has no partner"},
        {.path = "g", "p sp 2 1\na 1 3 1\n", "line 2: the vertex 3 is out of range 1..2"},
        {.path = "g", "p sp 2 1\na 1 2 1\nc\na 2 1 1\nx\n", "line 4: more than the 1 arcs"},
        {.path = "g", "p sp 2 3\na 1 2 1\na 2 1 1", "line 3: the file is truncated"},
        {.path = "g", "p sp 2 1\nv 1 2 1\n", "line 2: \"v 1 2 1\" is neither"},
        {.path = "g.gr", "a 1 2 1\n", "p sp VERTICES ARCS"},
        {.path = "g", "p max 2 0\n", "\"max\"", .status = COPPICE_UNSUPPORTED},
        {.path = "g.graph", "2 1\n2\n1\n\n1\n", "line 5: more lines than the 2 vertices"},
        {.path = "g.graph", "433333333 0\n \n", "lines for 1 of 433333333 vertices"},
        {.path = "g.graph", "3 1\n2\n1\n1\n", "line 4: more than the 1 edges"},
        {.path = "g.graph", "3 2\n2\n1\n", "truncated"},
        {.path = "g", MARKET "pattern general\n2 2 1\n1 2\n%\n2 1\n", "line 5: \"2 1\" follows"},
        {.path = "g", MARKET "pattern general\n2 2 2\n1 2\n", "ends after 1 of 2"},
        {.path = "g", MARKET "pattern general\n2 3 0\n", "2 x 3", .status = COPPICE_NOT_SQUARE},
        {.path = "g", "p sp 3000000000 0\n", "limit", .status = COPPICE_LIMIT_EXCEEDED}};
    expect_refusals(examples, COUNT_OF(examples));
}

static void doubts_name_their_option(void **state)
{
    (void)state;
    const coppice_status usage = COPPICE_INVALID_ARGUMENT;
    const example examples[] = {
        {.path = "g",
         "parent,child\na,b\nb,c\n",
         "line 1: \"parent,child\" may be a header or a row like the others; say --header"},
        {.path = "g", "Saved,today\nfrom,to\na,b\n", "line 2: \"from,to\" may be a header"},
        {.path = "g",
         ",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n",
         "adjacency matrix",
         .status = COPPICE_UNSUPPORTED},
        {.path = "g",
         "0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 0\n",
         "adjacency matrix",
         .status = COPPICE_UNSUPPORTED},
        {.path = "g",
         "A,B,C,D\n0,1,0,0\n0,0,1,0\n0,0,0,1\n1,0,0,0\n",
         "adjacency matrix",
         .status = COPPICE_UNSUPPORTED},
        {.path = "g", "parent,child\na,b\nparent,child\nc,d\n", "line 1: \"parent,child\" may be"},
        {.path = "g", "id,node1,node2\n1,7,8\n", "--columns 1,2 or --columns 2,3"},
        {.path = "g", "from,to,lanes,year\na,b,2,2001\n", "\"lanes\" or in a later column"},
        {.path = "g", "from,to,minutes,district\na,b,5,11\n", "\"minutes\" or in a later"},
        {.path = "g", "from,to,minutes,year\na,b,,1995\n", "\"minutes\" or in a later"},
        {.path = "g", "from,to,cost,year\na,b,$5,1995\n", "\"$5\" is not a number"},
        {.path = "g", "New York Boston 1.5\nBoston Salem 2\nSalem Lynn 3\n", "line 1"},
        {.path = "g", "1 2 5\n2,3,6\n3,4,7\n", "line 1"},
        {.path = "g", "V1 V2 V3\n1 5 6 1.5\n2 6 7 2.5\n", "a cell more than the header"},
        {.path = "g", "from,to,w\na,b,1,5\n", "a cell more than the header", {.columns = "1,2,3"}},
        {.path = "g", "1 2 1.5\n2 3 2,250\n", "line 2: the comma in \"2,250\" may mark"},
        {.path = "g", "Survey 2024\n1 2\n2 3\n", "line 1: \"Survey 2024\" may be a title"},
        {.path = "g", "year,from,to\n2001,a,b\n", "--columns 2,3,1"},
        {.path = "g", "0,1,2\n1,2,0.5\n2,0,1.0\n", "pandas"},
        {.path = "g.txt", "3 3\n2 3\n1 3\n1 2\n", "line 1: \"3 3\" may be the counts"},
        {.path = "g", "9,9,2\n0,1,5\n1,2,6\n", "line 1: \"9,9,2\" may be the counts"},
        {.path = "g", "a -> b -> c\nc -> d -> a\n", "line 1: \"a -> b -> c\" is not of the form"},
        {.path = "g", "a -> b\nc <- b\n", "line 2: \"c <- b\" is not of the form \"a -> b\""},
        {.path = "g", "a -> b;\nb -> a;\n", "the ';' would be part of a name"},
        {.path = "g", "app: lib\nlib: app\n", "the ':' would be part of a name"},
        {.path = "g", "(1, 2)\n(2, 1)\n", "would be part of a name"},
        {.path = "g",
         "from;to;km\na;b;950\nb;c;1.200\n",
         "line 3: the point in \"1.200\" may mark"},
        {.path = "g", "source,target,5\na,b,1\n", "--header"},
        {.path = "g", "3 3\n2 3\n1 3\n1 2\n", "--format metis or --format edges"},
        {.path = "g", "a\tb\t1,234\nb\tc\t2\n", "line 1: the comma in \"1,234\""},
        {.path = "g", "a;b;1.25\nb;c;2,5\n", "line 2: \"2,5\" has a decimal comma"},
        {.path = "g", "% bip unweighted\n1 1\n", "--format edges", .status = COPPICE_UNSUPPORTED},
        {.path = "g",
         "x,y\n1,2\n",
         "\"z\", but the 2 columns are \"x,y\"",
         {.columns = "x,z"},
         .status = usage},
        {.path = "g", "1,2\n", "column \"3\"", {.columns = "1,3"}, .status = usage},
        {.path = "g", "1,2\n", "twice", {.columns = "1,1"}, .status = usage},
        {.path = "g", "1,2\n", "FROM,TO", {.columns = "0,1"}, .status = usage},
        {.path = "g", "1,2\n", "FROM,TO", {.columns = "1,2,3,4"}, .status = usage},
        {.path = "g", "p sp 1 0\n", "takes no --columns", {.columns = "1,2"}, .status = usage},
        {.path = "g", "1,2\n", "separator", {.separator = '"'}, .status = usage},
        {.path = "g", "1,2\n", "format", {.format = COPPICE_TSORT + 1}, .status = usage}};
    expect_refusals(examples, COUNT_OF(examples));
}

static void columns_beyond_the_sample_count(void **state)
{
    (void)state;
    char text[4096];
    char *end = stpcpy(text, "source,target");
    for (int line = 0; line < 2; line++) {
        for (int c = 0; c < 70; c++) {
            end = stpcpy(end, ",c");
        }
        end = stpcpy(end, line == 0 ? ",weight\na,b" : ",5\n");
    }
    expect_arcs(&(example){.path = "g", text, "a>b:5"}, 1);
    end = text;
    for (int line = 0; line < 200; line++) {
        end = stpcpy(end, "1,2,\n");
    }
    stpcpy(end, "2,3,7\n");
    expect_refusals(&(example){.path = "g", text, "line 201: column 3 has a number"}, 1);
}

static void utf16_is_converted(void **state)
{
    (void)state;
    static const char little[] = "\xFF\xFEu\0\t\0v\0\r\0\n\0\xF6\0\t\0\x3D\xD8\x00\xDE";
    static const char big[] = "\xFE\xFF\0u\0,\0v\0\n\0\xF6\0,\xD8\x3D\xDE\x00";
    const coppice_graph_file_options none = {0};
    for (int i = 0; i < 2; i++) {
        size_t length = (i == 0 ? sizeof little : sizeof big) - 1;
        reading got = read_graph_file(save_bytes("g", i == 0 ? little : big, length), none, 0);
        EXPECT(got.status == COPPICE_OK, "%s", got.message);
        expect_text(got.arc_list, "\xC3\xB6>\xF0\x9F\x98\x80");
        free_reading(&got);
        got = read_graph_file(save_bytes("g", i == 0 ? little : big, length - 2), none, 0);
        assert_non_null(strstr(got.message, "line 2: the UTF-16 text is broken"));
    }
}

static void names_are_looked_up(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_sparse *arcs = NULL;
    coppice_names *names = NULL;
    save_text("g", "Title of it\nfrom;to;km\n007;7;1\na rather long name;7;2\n");
    coppice_graph_file_info info = {.size = sizeof info};
    EXPECT_OK(coppice_read_graph(context, "g", NULL, &arcs, &names, &info));
    assert_true(info.format == COPPICE_CSV && info.separator == ';' && info.titles == 1 &&
                info.header_line == 2 && info.columns[2] == 3);
    assert_string_equal(info.headings[2], "km");
    static const char *const expected[] = {"007", "7", "a rather long name"};
    int64_t vertex = 0;
    for (int i = 0; i < 3; i++) {
        EXPECT_OK(
            coppice_names_find(context, names, job_rank() == 0 ? expected[i] : NULL, &vertex));
        assert_int_equal(vertex, i + 1);
    }
    EXPECT_REFUSED(coppice_names_find(context, names, "07", &vertex));
    EXPECT_REFUSED(coppice_names_find(context, names, "", &vertex));
    assert_true(coppice_names_get(names, 0) == NULL && coppice_names_get(names, 4) == NULL);
    coppice_names_free(names);
    coppice_sparse_free(arcs);
    EXPECT_REFUSED(coppice_read_graph(context, "absent", NULL, &arcs, NULL, NULL));
    EXPECT_REFUSED(coppice_read_graph(context, "g", NULL, NULL, NULL, NULL));
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(spreadsheets_read_like_clean_files),
                                          cmocka_unit_test(names_are_text),
                                          cmocka_unit_test(headers_and_columns_are_found),
                                          cmocka_unit_test(other_formats_are_told_apart),
                                          cmocka_unit_test(bad_lines_are_named),
                                          cmocka_unit_test(doubts_name_their_option),
                                          cmocka_unit_test(columns_beyond_the_sample_count),
                                          cmocka_unit_test(utf16_is_converted),
                                          cmocka_unit_test(names_are_looked_up)};
const test_group dialect_tests = {"dialects", tests, COUNT_OF(tests), NULL};
