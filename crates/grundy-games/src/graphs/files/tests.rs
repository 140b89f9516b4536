//! Graphs as people save them.

use grundy_core::{ErrorKind, Result, Source};
use grundy_formats::FileName;

use crate::graphs::graph::Direction;
use crate::testing::budget;

fn read(name: &str, text: &str) -> Result<String> {
    let files = |path: &str| Ok(Source::file(path, text.into()));
    let graph = super::read(FileName::parse(name).unwrap(), &files, &budget())?;
    let joint = match graph.direction {
        Direction::Unstated => "~",
        Direction::OneWay => ">",
        Direction::TwoWay => "=",
    };
    let edges = graph.edges.iter().map(|ends| ends.map(|end| graph.name(end)).join(joint));
    Ok(format!("{}: {}", graph.order, edges.collect::<Vec<_>>().join(" ")))
}

#[test]
fn one_path_is_read_from_each_of_its_forms() {
    for text in [
        "1 2\n2 3\n",
        "# edges\n\n 1\t\t2 # first\n% more\n2\t3\t\n",
        "1\t2\n2   3 // second\n",
        "1 2 {}\n2 3 {'weight': 4, 'colour': 'red'}\n",
        "3\n1 2\n2 3\n",
        "source,target\n1,2\n2, 3,\n,,\n",
        "sep=;\n\"From\";\"To\"\n\"1\";\"2\"\n2.0;3\n",
        "src,dst,weight\n1,2,0.5\n2,3,\"1,000\"\n",
        "weight;Target;Source;Remarks\n0,5;2;1;\"a\nb\"\n7;3;2;\n",
        "\"V1\",\"V2\"\n1,2\n2,3\n",
        "u v w\n1 2 9\n2 3 9\n",
        "#FromNodeId,ToNodeId\n1,2\n2,3\n",
        ",from,to,weight\n0,1,2,\n,,,\n1,2,3,4\n2,3,,\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "\tleft\tright\n0\t1\t2\n1\t2\t3\n",
        ",1,2\n,2,3\n",
        "1 2;\n2 3;\n",
        "1 2 #first, edge\n2 3 #second, edge\n",
        "u,v,start_date,end_date\n1,2,2019,2020\n2,3,2018,2021\n",
        "id,next,score\n1,2,9\n2,3,8\n",
        "row,col,data\n1,2,1\n2,3,1\n",
        "id,node_a,node_b,score1,score2\n7,1,2,0,0\n8,2,3,0,3\n",
        "Bus routes\n1 2\n2 3\n",
        "1.000000e+00 2.000000e+00\n2e+00 3.0\n",
        "(1, 2), # first\n[2, 3]\n",
        "[(1, 2),\n (2, 3)]\n",
        "{{'1', '2'}, {'2', '3'}}\n",
    ] {
        assert_eq!(read("@g", text).as_deref(), Ok("3: 1~2 2~3"), "{text:?}");
    }
}

#[test]
fn each_format_gives_its_graph() {
    for (name, text, graph) in [
        ("@g", "a->b\nb --> c;\n", "3: a>b b>c"),
        ("@g", "a -- b\nb - c\n", "3: a=b b=c"),
        ("edges:@g", "a -> b\n", "2: a~b"),
        ("@g", "c five\np edge 5 2\ne 1 2\nn 1 7\ne 2 3\n", "5: 1=2 2=3"),
        ("@g", "p sp 2 1\na 2 1 40\n", "2: 2>1"),
        // This is the example in the definition of graph6.
        ("@g", "DQc\n", "5: 0=2 1=3 0=4 3=4"),
        ("@g", ">>graph6<<DQc\n", "5: 0=2 1=3 0=4 3=4"),
        ("contest:@g", "4 2\n1 2\n2 3\n", "4: 1~2 2~3"),
        ("contest:@g", "1\n4 2 1\n0 1 5\n1 2 5\n", "4: 0~1 1~2"),
        ("contest:@g", "3\n0 1\n1 2\n", "3: 0~1 1~2"),
        ("contest:@g", "1\n", "1: "),
        ("tree:@g", "3 1\n1 2\n2 3\n", "3: 1~2 2~3"),
        ("edges:@g", "4 2\n1 2\n2 3\n", "4: 4~2 1~2 2~3"),
        ("edges:@g", "1 2 7\n2 3 7\n", "3: 1~2 2~3"),
        ("edges:@g", "Ann,Bob\nCy,Di\n", "4: Ann~Bob Cy~Di"),
        ("header:@g", "Person,Friend,Since\nCy,Di,May\n", "2: Cy~Di"),
        ("@g", "Node 1,Node 2\nAnn,Bob\n", "2: Ann~Bob"),
        ("@g", "left,right\na,b\n", "2: a~b"),
        ("@g", "node1 node2\nnode2 node3\n", "3: node1~node2 node2~node3"),
        ("@g", "a1 a2\nb1 b2\n", "4: a1~a2 b1~b2"),
        ("@g", "start -> end\nAl -> Bo\n", "4: start>end Al>Bo"),
        ("@g", "s a\nsource sink\nsource a\n", "4: s~a source~sink source~a"),
        ("@g", "Source,Target,Type\nA,B,Undirected\n", "2: A=B"),
        ("contest:@g", "3\n1\n1 2\n3\n0 0\n", "3: 1~2"),
        ("header:@g", "id,parent,depth\n2,1,7\n", "2: 2~1"),
        ("@g", "v1 v2\nv3 v4\n", "4: v1~v2 v3~v4"),
        ("@g", "a b\nc d\nz\n", "5: a~b c~d"),
        ("@g", "O'Hare a#1\n", "2: O'Hare~a#1"),
        ("@g", "from,to\na,Gate #1\nGate #2,a\n", "3: a~Gate #1 Gate #2~a"),
        (
            "@g",
            "Ana,Zürich\nZu\u{308}rich,New\u{a0}York\nNew York,\n",
            "3: Ana~Zürich Zürich~New York",
        ),
        ("@g", "New York\tRome\nParis, Texas\tRome\n", "3: New York~Rome Paris, Texas~Rome"),
        ("@g", "\"(0, 0)\",\"(0, 1)\"\n", "2: (0, 0)~(0, 1)"),
    ] {
        assert_eq!(read(name, text).as_deref(), Ok(graph), "{text:?}");
    }
}

#[test]
fn doubt_is_refused_with_a_way_to_choose() {
    for (text, message, choice) in [
        ("4 3\n0 1\n1 2\n2 3\n", "g:1: `4 3` may be an edge, or a line of counts", "contest:@g"),
        ("1\n3 2\n1 2\n2 3\n", "g:2: `3 2` may be an edge, or a line of counts", "contest:@g"),
        ("3\n0 1\n1 2\n", "g:1: `3` may be a vertex, or a line of counts", "contest:@g"),
        (
            "4 3\n1 2\n2 3\n3 4\n0 0\n",
            "g:1: `4 3` may be an edge, or a line of counts",
            "contest:@g",
        ),
        ("5\n2\n1 2\n2 3\n", "g:2: `2` may be a vertex, or a line of counts", "contest:@g"),
        ("3 1\n1 2\n2 3\n", "g:1: `3 1` may be an edge, or a line of counts", "tree:@g"),
        ("3 2\n1 2 5\n2 3 5\n", "g:2: `1 2 5` has 3 fields", "contest:@g"),
        (
            "Person,Friend\nAnn,Bob\n",
            "g:1: `Person,Friend` may be an edge, or a header",
            "header:@g",
        ),
        ("0,1\na,b\n", "g:1: `0,1` may be an edge, or a header", "header:@g"),
        ("u v\na b\n", "g:1: `u v` may be an edge, or a header", "header:@g"),
        ("source target\ntarget x\n", "g:1: `source target` may be an edge, or", "edges:@g"),
        ("Flights\nfrom,to\na,b\n", "g:2: `from,to` may be an edge, or a header under", "edges:@g"),
        ("Bus routes,\na,b\n", "g:1: `Bus routes,` may be a title", "edges:@g"),
        ("a,b,c\n1,2,3\n", "g:1: `a,b,c` is a header that does not say", "header:@g"),
        ("010\n101\n010\n", "g: no line has two names", "edges:@g"),
        ("src,dst\n1,2\n2,NA\n", "g: `NA` may be a missing value", "header:@g"),
    ] {
        let error = read("@g", text).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert!(error.help().unwrap().contains(choice), "{error:?}");
        read(choice, text).unwrap();
    }
}

#[test]
fn what_is_left_over_is_refused_with_its_line() {
    for (name, text, message) in [
        ("@g", "1 2\n2 3 4\n", "g:2: `2 3 4` has 3 fields"),
        ("edges:@g", "1 2 3\n2 3\n", "g:2: `2 3` has 2 fields, and the first edge has 3"),
        ("@g", "1 2\n2,3\n", "g:1: `1 2` has several numbers"),
        ("@g", "New York,Rome\nRome,Bern\nLas Vegas\n", "g:3: `Las Vegas` may be an edge"),
        ("@g", "1-2\n", "g:1: `1-2` may be an edge"),
        ("@g", "a,\"b\n", "g:1: a quote is not closed"),
        ("@g", "a,b\nb,c # note\n", "g:2: `c # note` may be a name, or hold a comment"),
        ("@g", "a,b\n#b,c\n", "g:2: `#b` may be a name, or hold a comment"),
        ("@g", "a,b\n#N/A,b\n", "g:2: `#N/A` is a spreadsheet's error"),
        ("@g", "a b\nb #REF!\n", "g:2: `#REF!` is a spreadsheet's error"),
        ("@g", "a,M\u{fffd}ller\n", "g:1: `M\u{fffd}ller` has lost a letter"),
        ("@g", "source\ttarget\tweight\na\t\t3\n", "g:2: `a\\t\\t3` lacks one end"),
        ("@g", "from,to\n,b\n", "g:2: `,b` lacks one end"),
        ("@g", "a,b\n,b\n", "g:2: `,b` lacks one end"),
        ("@g", "from,to\na,b,c\n", "g:2: `a,b,c` has 3 fields, and the header has 2"),
        ("@g", "a -> b\nb -- c\n", "g:2: `b -- c` joins its names in another way"),
        ("@g", "3 1\n1 -> 2\n", "g:2: `1 -> 2` joins its names in another way"),
        ("edges:@g", "a <- b\n", "g:1: `<-` is an arrow that is not read"),
        ("@g", "a,b #first\nb,c\n", "g:1: `b #first` may be a name, or hold a comment"),
        ("@g", "A: B, C\nB: C, D\n", "g:1: `A: B` is not a name"),
        ("@g", "a b, b c\n", "g:1: `a b` is not a name"),
        ("@g", "a b 0,5\nb c 1,5\n", "g:1: `a b 0` is not a name"),
        ("@g", "1-2, 2-3\n", "g:1: `1-2` is not a name"),
        ("@g.tsv", "a\t\t5\nb\t\t5\n", "g.tsv:1: `a\\t\\t5` lacks one end"),
        ("header:@g", ",A,B\nA,0,1\nB,1,0\n", "g:1: `,A,B` heads an adjacency matrix"),
        ("@g", "V1,V2,V3\n0,1,0\n", "g:1: `V1,V2,V3` is a header that does not say"),
        ("@g", "x1,y1,x2,y2\n0,1,0,2\n", "g:1: `x1,y1,x2,y2` is a header that does not say"),
        (
            "@g",
            "from_x,from_y,to_x,to_y\n0,1,0,2\n",
            "g:1: `from_x,from_y,to_x,to_y` is a header that",
        ),
        ("@g", "node,next1,next2\n0,1,2\n", "g:1: `node,next1,next2` is a header that does not"),
        ("@g", "2\n3 2\n1 2\n2 3\n4 1\n1 4\n", "g:2: `3 2` may be an edge, or a line of counts"),
        ("@g", "a -> b -> c\n", "g:1: `a -> b -> c` is not from a plain edge list"),
        ("@g", "1: 2\n", "g:1: `1:` is not a name"),
        ("@g", "a,b\nb,c)\n", "g:2: `c)` has a stray bracket"),
        ("@g", "[[1, 2], [0, 2, 3]]\n", "g:1, `[[1, 2], [0, 2, 3]]`, column 18: the brackets"),
        ("@g", "(0,0) (0,1)\n", "g:1, `(0,0) (0,1)`, column 7: without outer brackets"),
        ("@g", "[(1, 2),\n", "g:1: the bracket `[` is never closed"),
        ("@g", "digraph {\na -> b\n}\n", "g:1: this is Graphviz's DOT"),
        ("@g", "graph TD\nA-->B\n", "g:1: this is Mermaid"),
        ("@g", "*Vertices 2\n*Edges\n1 2\n", "g:1: this is Pajek"),
        ("@g", "p edge 3 2\ne 1 2\n", "g:1: the file has 1 edge, where this line announces 2"),
        ("@g", "p edge 3 1\ne 1 4\n", "g:2: this edge makes more vertices than the 3"),
        ("@g", "p edge 3 1\nx 1 2\n", "g:2: `x 1 2` is out of place"),
        ("contest:@g", "2 1\n1 2\n2 1\n", "g:3: this is left over after the 1 edge"),
        ("contest:@g", "2 2\n0 1\n1 2\n", "g:3: this edge makes more vertices"),
        ("contest:@g", "99999999999 0\n", "g:1: the graph is too large"),
        ("@g", "# nothing\n", "g: the file has no vertex"),
        ("@g", "DQc\nDQc\n", "g:1: the file holds 2 graphs"),
        ("@g", ":Fa@x^\n", "g:1: this is sparse6"),
        ("dot:@g", "", "there is no format `dot`"),
    ] {
        let error = read(name, text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn reading_stops_with_the_budget() {
    let text: String = (0..20_000).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    let files = |path: &str| Ok(Source::file(path, text.clone()));
    let (stopped, small) = (budget(), grundy_core::Budget::new(100_000));
    stopped.cancel();
    for (budget, kind) in [(stopped, ErrorKind::Interrupted), (small, ErrorKind::Memory)] {
        let error = super::read(FileName::parse("@g").unwrap(), &files, &budget).unwrap_err();
        assert_eq!(error.kind(), kind);
    }
}
